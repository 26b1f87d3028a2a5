"""`python -m rlframe evaluate RUN [episodes=N] [engine=NAME] [overrides] [out=FILE.json]`"""

import json
from pathlib import Path

from rlframe.commands.arguments import Arguments
from rlframe.config.build import build_rules
from rlframe.config.compose import hydra_session, recompose
from rlframe.config.schema import Episodes
from rlframe.config.validation import validate
from rlframe.errors import UserError, unknown
from rlframe.files import write_atomically
from rlframe.training.run_folder import RunFolder

# What can change how a finished policy is scored.
_KEYS = ("episodes", "out", "engine", "noise", "reward", "task")


def main(arguments: Arguments) -> None:
    if not arguments.words:
        raise UserError("Name the run folder: python -m rlframe evaluate RUN")
    folder = RunFolder(Path(arguments.words.pop(0)).expanduser())
    config = folder.config()
    episodes = validate(
        arguments.take("episodes") or config.evaluation.episodes, Episodes, "episodes"
    )
    out = _output_file(arguments.take("out"))
    for word in arguments.words:
        section = word.lstrip("+~").split("=")[0].split(".")[0]
        if section not in _KEYS:
            raise unknown("key for evaluate:", section, _KEYS)
    config.engine = config.evaluation.referee or config.engine
    with hydra_session(arguments.config_dirs) as session:
        config = recompose(session, config, arguments.words)
    build_rules(config)

    from rlframe.evaluation.episodes import score
    from rlframe.evaluation.summary import describe, summarise
    from rlframe.policy.file import load_actor
    from rlframe.threads import one_torch_thread

    with one_torch_thread():
        table = score(config, load_actor(folder.path), config.engine, episodes)
    summary = summarise(table, config.engine["name"])
    print(describe(summary))
    if out:
        write_atomically(out, json.dumps(summary, indent=2) + "\n")


def _output_file(name: str | None) -> Path | None:
    if name is None:
        return None
    out = Path(name).expanduser()
    if out.is_dir():
        raise UserError(f"out={name} is a folder. Name a file, as in out=scores.json.")
    RunFolder(out.parent).refuse_to_replace(out.name)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot write out={name}: {error.strerror}.") from error
    return out
