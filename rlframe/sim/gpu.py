"""The `gpu` engine: thousands of worlds in MuJoCo Warp. No step makes the host wait."""

import fcntl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, Self

import torch
from pydantic import PositiveInt
from torch import Tensor

from rlframe.config.schema import Camera
from rlframe.env.state import State, rows_where
from rlframe.env.task import RobotTask
from rlframe.errors import UserError
from rlframe.gpus import allotted_gpus
from rlframe.sim.batched import MAX_SPEED, SceneEngine
from rlframe.sim.scene import Physics, Start

DEVICES = {"cuda": torch.device("cuda", 0), "cpu": torch.device("cpu")}


class GpuEngine(SceneEngine):
    @staticmethod
    def check_machine(camera: bool, **options: Any) -> None:
        if options["device"] == "cuda" and not torch.cuda.is_available():
            raise UserError(f"engine=gpu needs an NVIDIA GPU, and {_why_no_gpu()}")
        if not find_spec("mujoco_warp"):
            raise UserError(
                "engine=gpu needs MuJoCo Warp. In rlframe's folder: pip install '.[gpu]'"
            )

    def __init__(
        self,
        task: RobotTask,
        worlds: int,
        device: Literal["cuda", "cpu"],
        contacts: PositiveInt,
        constraints: PositiveInt,
    ) -> None:
        self.check_machine(False, device=device)
        from rlframe.sim.warp_physics import WarpPhysics

        self.device = DEVICES[device]
        with self._as_default():
            super().__init__(task, worlds, task.gpu_scene or task.scene)
            self._physics = WarpPhysics(self.scene.model, worlds, contacts, constraints)
        self._data = self._physics.data
        self._timings: list[tuple[torch.cuda.Event, torch.cuda.Event]] = []
        self._recorded = False

    def __enter__(self) -> Self:
        self._scope = self._as_default()
        self._scope.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._scope.__exit__(None, None, None)
        self.close()

    def place(self, mask: Tensor, start: Start) -> State:
        given = {"qpos": start.qpos, "act": start.act}
        for name in (*self._physics.STATE, "ctrl"):
            now, wanted = self._data[name], given.get(name)
            now.copy_(rows_where(mask, torch.zeros_like(now) if wanted is None else wanted, now))
        self._remember_changes(mask, start)
        self._change_model()
        self._physics.forward()
        return self._measure(self._data["sensordata"][:, None], at_reset=True)

    def step(self, action: Tensor) -> tuple[State, Tensor]:
        self._physics.controls.copy_(self._controls(action, self._data["qpos"]).transpose(0, 1))
        with self._timed_by_gpu() if self.device.type == "cuda" else self._timed():
            self._physics.step()
        blew_up = ~(self._data["qvel"].abs() < MAX_SPEED).all(dim=1)
        return self._measure(self._physics.sensors.transpose(0, 1), at_reset=False), blew_up

    def settle(self) -> None:
        self._physics.refuse_overflow()
        timings, self._timings = self._timings, []
        self.physics_seconds += sum(start.elapsed_time(end) for start, end in timings) / 1000

    def as_start(self) -> Start:
        return Start(self._data["qpos"].clone(), self._data["act"].clone(), dict(self._changes))

    def open_camera(self, camera: Camera) -> None:
        from rlframe.sim.warp_renderer import WarpRenderer

        with _compiling(f"camera {camera.size}", self.scene, self.device):
            self._renderer = WarpRenderer(self.scene, camera.name, camera.size, self.worlds)

    def state_dict(self) -> dict[str, Any]:
        state = {name: self._data[name].clone() for name in self._physics.STATE}
        return state | {"model": dict(self._changes)}

    def load_state_dict(self, saved: Mapping[str, Any]) -> None:
        for name in self._physics.STATE:
            self._data[name].copy_(saved[name])
        self._changes = dict(saved["model"])
        self._change_model()
        self._physics.forward()

    def _change_model(self) -> None:
        self._physics.change(self._changes)
        if not self._recorded:  # only now is it known what differs from world to world
            with _compiling("physics", self.scene, self.device):
                self._physics.record(self._substeps, self.scene.fresh_sensors)
            self._recorded = True

    def _measure(self, sensordata: Tensor, at_reset: bool) -> State:
        # Copies, because the next step overwrites Warp's arrays.
        qpos, qvel = self._data["qpos"].clone(), self._data["qvel"].clone()
        return self.scene.measure(Physics(qpos, qvel, sensordata.clone(), self._changes, at_reset))

    @contextmanager
    def _as_default(self) -> Iterator[None]:
        before = torch.get_default_device()
        torch.set_default_device(self.device)
        try:
            yield
        finally:
            torch.set_default_device(None if before == torch.device("cpu") else before)

    @contextmanager
    def _timed_by_gpu(self) -> Iterator[None]:
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        yield
        end.record()
        self._timings.append((start, end))


def _why_no_gpu() -> str:
    if not allotted_gpus():
        return "this machine shows none. Use engine=cpu."
    if not torch.version.cuda:
        return "this torch has no CUDA. Install a CUDA build of torch, or use engine=cpu."
    return (
        f"this torch, built for CUDA {torch.version.cuda}, cannot use the one here. Install a torch "
        "for the CUDA version that nvidia-smi shows, or use engine=cpu."
    )


@contextmanager
def _compiling(part: str, scene: object, device: torch.device) -> Iterator[None]:
    """Says why a first run is silent for minutes. A sweep's other jobs wait here for the cache."""
    import warp

    cache = Path(warp.config.kernel_cache_dir)
    note = cache / f"rlframe {type(scene).__name__} {part} {device.type}"
    with note.open("a") as file:
        if first := file.tell() == 0:
            print(
                f"Warp is compiling kernels for this task ({part}). That can take minutes, once: "
                f"later runs find them in {cache}.",
                flush=True,
            )
            fcntl.flock(file, fcntl.LOCK_EX)
        yield
        file.write("compiled\n" * first)
