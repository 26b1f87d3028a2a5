"""A policy as one ONNX graph, which needs neither torch nor rlframe."""

import json
import logging
import warnings
from collections.abc import Mapping
from dataclasses import asdict

import torch
from torch import Tensor, nn

import rlframe
from rlframe.config.schema import IMAGE
from rlframe.errors import UserError
from rlframe.policy.actor import Actor
from rlframe.policy.controller import Controller

FORMAT = 1
_OUTPUTS = ["action", "next_memory", "stopped"]


def to_onnx(actor: Actor, units: Mapping[str, str]) -> bytes:
    step, interface = _Step(actor).eval(), actor.interface
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            step,
            tuple(step.example.values()),
            input_names=list(step.example),
            output_names=_OUTPUTS,
            dynamo=True,
            verbose=False,
        )
    assert program
    model = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with the paths of this machine
    units = {IMAGE: "RGB from 0 to 255, top row first", **units} if interface.camera else units
    readings = {
        name: {"shape": list(step.example[name].shape), "unit": units.get(name)}
        for name in step.readings
    }
    described = {
        "format": FORMAT,
        "rlframe": rlframe.__version__,
        "hz": interface.hz,
        "readings": readings,
        "memory_size": len(step.example["memory"]),
        "action": interface.native_action and asdict(interface.native_action),
        "safety": interface.safety and asdict(interface.safety),
    }
    for key, value in described.items():
        model.metadata_props.add(key=key, value=json.dumps(value))
    content: bytes = model.SerializeToString()
    return content


class _Step(nn.Module):
    """The controller with unbatched readings, and its memory in one row."""

    def __init__(self, actor: Actor) -> None:
        super().__init__()
        self.controller, interface = Controller(actor), actor.interface
        self._layout = {
            name: (value.shape, value.dtype) for name, value in self.controller.begin().items()
        }
        if taken := set(interface.readings) & {"memory", *_OUTPUTS}:
            raise UserError(f"The ONNX file needs the name '{min(taken)}', which a reading has.")
        self.example = {name: torch.zeros(size) for name, size in interface.readings.items()}
        if camera := interface.camera:
            self.example[IMAGE] = torch.zeros(camera.size, camera.size, 3, dtype=torch.uint8)
        self.readings, self._samples = list(self.example), None
        if (stop := self.controller.safety.force_stop) and interface.sample_hz:
            self._samples = f"{stop.reading}_samples"
            count = round(interface.sample_hz / interface.hz)
            self.example[self._samples] = torch.zeros(count, interface.readings[stop.reading])
        self.example["memory"] = _packed(self.controller.begin())

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        given = {name: value[None] for name, value in zip(self.example, inputs, strict=True)}
        parts = inputs[-1].split([shape.numel() for shape, _ in self._layout.values()])
        memory = {
            name: part.reshape(shape).to(dtype)
            for part, (name, (shape, dtype)) in zip(parts, self._layout.items(), strict=True)
        }
        if self._samples:
            memory = self.controller.envelope.watch_samples(given[self._samples], memory)
        memory = self.controller(given, memory)
        action = memory["sent"][0]
        if native := self.controller.actor.interface.native_action:
            low, high = torch.tensor([native.low, native.high], dtype=torch.float64)
            action = (low + (action.double() + 1) / 2 * (high - low)).reshape(native.shape)
            action = action.round().long() if native.discrete else action.float()
        return action, _packed(memory), memory["stopped"][0]


def _packed(memory: Mapping[str, Tensor]) -> Tensor:
    return torch.cat([value.flatten().float() for value in memory.values()])
