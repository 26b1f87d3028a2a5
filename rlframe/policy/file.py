"""The policy file: safetensors weights under a JSON description. It holds data and never code."""

import json
import pkgutil
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from pydantic import TypeAdapter
from safetensors import SafetensorError, safe_open
from torch import nn

from rlframe.config.schema import Feature
from rlframe.errors import UserError
from rlframe.files import write_atomically
from rlframe.policy.actor import Actor, Interface, Script
from rlframe.policy.features import Features
from rlframe.policy.network import NetworkActor
from rlframe.policy.table import TableActor
from rlframe.policy.vision import VisionNetwork
from rlframe.training.run_folder import RunFolder

FORMAT = 3
# The layers of torch.nn that a file may name, and the arguments that describe each.
_LAYERS = {
    "Linear": ("in_features", "out_features"),
    "GRUCell": ("input_size", "hidden_size", "bias"),
    "LayerNorm": ("normalized_shape", "eps"),
    "ELU": ("alpha",),
    "LeakyReLU": ("negative_slope",),
    "GELU": ("approximate",),
    **dict.fromkeys(("ReLU", "SiLU", "Mish", "Tanh", "Identity"), ()),
}


def save_actor(actor: Actor, path: Path) -> None:
    metadata = {"rlframe": json.dumps(describe(actor))}
    write_atomically(path, safetensors.torch.save(actor.state_dict(), metadata))


def load_actor(path: Path) -> Actor:
    """Takes a policy file, or the run folder that holds it."""
    file = RunFolder(path).policy if path.is_dir() else path
    if not file.is_file():
        reason = (
            "holds no policy; its run may not have finished" if path.is_dir() else "does not exist"
        )
        raise UserError(f"{path} {reason}.")
    try:
        with safe_open(file, "pt") as opened:
            description = json.loads(opened.metadata()["rlframe"])
        if description["format"] > FORMAT:
            raise UserError(f"{file} was saved by a newer rlframe. Upgrade to open it.")
        with torch.device("meta"):  # nothing is allocated on the description's word alone
            actor = _build(description)
        actor.load_state_dict(safetensors.torch.load(file.read_bytes()), assign=True)
    except (
        SafetensorError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RuntimeError,
    ) as error:
        raise UserError(f"{file} is damaged, or is not an rlframe policy: {error}") from error
    return actor.eval().requires_grad_(False)


def describe(actor: Actor) -> dict[str, Any]:
    """Raises UserError for an actor that a file cannot hold."""
    description: dict[str, Any] = {"format": FORMAT, "interface": asdict(actor.interface)}
    if isinstance(actor, TableActor):
        return description | {"table": True}
    if not isinstance(actor, NetworkActor):
        return description | {"script": f"{type(actor).__module__}:{type(actor).__qualname__}"}
    return description | {
        "features": [[name, asdict(feature)] for name, feature in actor.features.derived.items()],
        "vision": actor.features.vision and actor.features.vision.size,
        "encoder": [_describe_layer(layer) for layer in actor.encoder],
        "core": _describe_layer(actor.core) if actor.core else None,
        "head": [_describe_layer(layer) for layer in actor.head],
        "action_exponent": actor.action_exponent,
        "action_scale": actor.action_scale,
    }


def _describe_layer(layer: nn.Module) -> list[Any]:
    kind = type(layer).__name__
    if kind not in _LAYERS:
        raise UserError(f"A policy file cannot hold a {kind} layer. Use: {', '.join(_LAYERS)}.")
    arguments = {name: getattr(layer, name) for name in _LAYERS[kind]}
    if isinstance(layer, nn.Linear):
        arguments["bias"] = layer.bias is not None
    return [kind, arguments]


def _build(description: dict[str, Any]) -> Actor:
    interface = TypeAdapter(Interface).validate_python(description["interface"])
    if "table" in description:
        return TableActor(interface)
    if "script" in description:
        return _find_script(description["script"])(interface)
    derived = {name: Feature(**fields) for name, fields in description["features"]}
    vision = VisionNetwork(interface, description["vision"]) if interface.camera else None
    features = Features(interface, derived, vision)
    encoder, head = (
        nn.Sequential(*map(_build_layer, description[part])) for part in ("encoder", "head")
    )
    core = _build_layer(description["core"]) if description["core"] else None
    exponent = description["action_exponent"]
    scale = description.get("action_scale", 1)  # not in format 1
    return NetworkActor(interface, features, encoder, core, head, float(exponent), float(scale))


def _build_layer(description: list[Any]) -> Any:
    kind, arguments = description
    if kind not in _LAYERS:
        raise ValueError(f"unknown layer '{kind}'")
    return getattr(nn, kind)(**arguments)


def _find_script(name: str) -> type[Script]:
    module = name.partition(":")[0]
    # Importing runs code, so the file may choose only among our tasks and what the caller imported.
    if not module.startswith("rlframe.tasks.") and module not in sys.modules:
        raise UserError(
            f"This policy is the script {name}. If you trust it, import {module} first."
        )
    with torch.device("cpu"):
        script = pkgutil.resolve_name(name)
    if not (isinstance(script, type) and issubclass(script, Script)):
        raise ValueError(f"{name} is not a Script")
    return script
