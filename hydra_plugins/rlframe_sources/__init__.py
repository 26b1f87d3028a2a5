"""Hydra config sources. Every Hydra app imports this package, so it imports nothing heavy."""

import re
from difflib import get_close_matches
from pathlib import Path

from hydra._internal.core_plugins.file_config_source import FileConfigSource
from hydra.core.object_type import ObjectType
from hydra.plugins.config_source import ConfigLoadError, ConfigResult, ConfigSource
from omegaconf import OmegaConf

NOISE_PATTERN = "<axes>_<uniform|gaussian>_<metres>"
_NOISE_NAME = re.compile(
    r"noise/([xyz]+)_(uniform|gaussian)_((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?:\.yaml)?"
)
_PACKAGE = re.compile(r"^#\s*@package\s+(\S+)", re.MULTILINE)


def nearest_noise_name(misspelt: str) -> list[str]:
    """The generated name that was probably meant, if there is one."""
    axes, _, rest = misspelt.partition("_")
    distribution, _, size = rest.partition("_")
    meant = get_close_matches(
        distribution.replace("normal", "gaussian"), ("uniform", "gaussian"), n=1
    )
    names = [f"{axes}_{distribution}_{size}" for distribution in meant]
    return [name for name in names if _NOISE_NAME.fullmatch(f"noise/{name}")]


class NoiseNames(ConfigSource):
    """Serves `noise=xy_gaussian_0.013` and its kin: an offset on the task's located object."""

    def __init__(self, provider: str, path: str) -> None:
        super().__init__(provider=provider, path=path)

    @staticmethod
    def scheme() -> str:
        return "rlframe-noise"

    def load_config(self, config_path: str) -> ConfigResult:
        match = _NOISE_NAME.fullmatch(config_path)
        if not match:
            raise ConfigLoadError(f"Config not found: {config_path}")
        axes, distribution, size = match.groups()
        offset = {
            "_target_": "rlframe.env.noise.Offset",
            "reading": None,
            "axes": axes,
            "distribution": distribution,
            "size": float(size),
        }
        config = OmegaConf.create({"offset": offset})
        return ConfigResult(self.provider, self.full_path(), config, header={"package": None})

    def available(self) -> bool:
        return True

    def is_group(self, config_path: str) -> bool:
        return config_path in ("", "noise")

    def is_config(self, config_path: str) -> bool:
        return _NOISE_NAME.fullmatch(config_path) is not None

    def list(self, config_path: str, results_filter: ObjectType | None) -> list[str]:
        return (
            ["y_uniform_0.05"]
            if config_path == "noise" and results_filter != ObjectType.GROUP
            else []
        )


class UserFolder(FileConfigSource):
    """A `--config-dir`. Hydra's own source overlooks `# @package` after a byte-order mark or comment."""

    @staticmethod
    def scheme() -> str:
        return "rlframe-folder"

    def load_config(self, config_path: str) -> ConfigResult:
        file = Path(self.path, self._normalize_file_name(config_path))
        try:
            with file.open(encoding="utf-8-sig") as text:
                stated = _PACKAGE.search(text.read())
                usual = "_global_" if config_path.startswith("experiment/") else None
                header = {"package": stated[1] if stated else usual}
                text.seek(0)
                return ConfigResult(self.provider, self.full_path(), OmegaConf.load(text), header)
        except UnicodeError:
            raise ValueError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
