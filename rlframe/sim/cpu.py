"""The `cpu` engine: hundreds of worlds of one MuJoCo model, stepped on every allotted core."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import PositiveInt
from torch import Tensor

from rlframe.config.schema import Camera
from rlframe.cores import allotted_cores
from rlframe.env.state import State
from rlframe.env.task import RobotTask, Task
from rlframe.sim.batched import MAX_SPEED, SceneEngine
from rlframe.sim.gl import gl_backend
from rlframe.sim.scene import Physics, Start

# MuJoCo answers a blow-up by silently resetting the world, clock included. A clock that starts
# above zero always shows it.
_START_TIME = 1.0


class CpuEngine(SceneEngine):
    _scene = "scene"  # the task's attribute that names it

    @staticmethod
    def check_machine(camera: bool, **options: Any) -> None:
        if camera:
            gl_backend()

    def __init__(self, task: RobotTask, worlds: int, threads: PositiveInt | None = None) -> None:
        import mujoco  # not at the top: configs are checked before any simulator loads
        from mujoco.rollout import Rollout

        # Blow-ups are counted here. MuJoCo would also print them and drop a log file.
        mujoco.set_mju_user_warning(lambda message: None)
        super().__init__(task, worlds, getattr(task, self._scene))
        model = self.scene.model
        self._period = 1 / task.hz
        self._models = [copy.copy(model) for _ in range(worlds)]
        threads = min(threads or allotted_cores(), worlds)
        self._pool = Rollout(nthread=threads if threads > 1 else 0)
        self._scratch = [mujoco.MjData(model) for _ in range(threads)]
        self._refresh_constants = mujoco.mj_setConst
        # A row of MuJoCo's full physics state starts with time, qpos, qvel and act.
        ends = np.cumsum([1, model.nq, model.nv, model.na])
        self._qpos, self._qvel, self._act = map(slice, ends[:-1], ends[1:])
        size = mujoco.mj_stateSize(model, mujoco.mjtState.mjSTATE_FULLPHYSICS)
        self._state = np.zeros((worlds, size))

    def place(self, mask: Tensor, start: Start) -> State:
        chosen = mask.numpy().nonzero()[0]
        self._state[chosen] = 0
        self._state[chosen, 0] = _START_TIME
        self._state[chosen, self._qpos] = start.qpos.numpy()[chosen]
        if start.act is not None:
            self._state[chosen, self._act] = start.act.numpy()[chosen]
        self._remember_changes(mask, start)
        self._change_models(chosen)
        # One discarded substep reads the sensors at the start.
        idle = np.zeros((len(chosen), 1, self.scene.model.nu))
        sensordata = np.zeros((self.worlds, 1, self.scene.model.nsensordata))
        _, sensordata[chosen] = self._roll(chosen.tolist(), idle)
        return self._measure(sensordata, at_reset=True)

    def step(self, action: Tensor) -> tuple[State, Tensor]:
        qpos = torch.from_numpy(self._state[:, self._qpos]).float()
        control = self._controls(action, qpos).double()
        busy = self._busy()
        expected_time = self._state[busy, 0] + self._period
        sensordata = np.zeros((*control.shape[:2], self.scene.model.nsensordata))
        states, sensordata[busy] = self._roll(busy, control[busy].numpy())
        self._state[busy] = state = states[:, self._substeps - 1]
        on_time = np.abs(state[:, 0] - expected_time) < 1e-6
        blew_up = np.zeros(self.worlds, bool)
        blew_up[busy] = ~(on_time & (np.abs(state[:, self._qvel]) < MAX_SPEED).all(axis=1))
        return self._measure(sensordata, at_reset=False), torch.from_numpy(blew_up)

    def as_start(self) -> Start:
        state = torch.from_numpy(self._state).float()
        return Start(state[:, self._qpos], state[:, self._act], dict(self._changes))

    def open_camera(self, camera: Camera) -> None:
        from rlframe.sim.gl_renderer import GlRenderer

        self._renderer = GlRenderer(self.scene, camera.name, camera.size, len(self._scratch))

    def state_dict(self) -> dict[str, Any]:
        return {"state": torch.tensor(self._state), "model": dict(self._changes)}

    def load_state_dict(self, saved: Mapping[str, Any]) -> None:
        self._state, self._changes = saved["state"].clone().numpy(), dict(saved["model"])
        self._change_models(np.arange(self.worlds))

    def close(self) -> None:
        self._pool.close()
        super().close()

    def _change_models(self, chosen: NDArray[np.intp]) -> None:
        changes = [(array, row, values.numpy()) for (array, row), values in self._changes.items()]
        for world in chosen if changes else ():
            model = self._models[world]
            for array, row, values in changes:
                getattr(model, array)[row] = values[world]
            self._refresh_constants(model, self._scratch[0])

    def _roll(
        self, chosen: list[int], control: NDArray[np.float64]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        worlds, substeps, _ = control.shape
        states = np.empty((worlds, substeps, self._state.shape[1]))
        sensordata = np.empty((worlds, substeps, self.scene.model.nsensordata))
        with self._timed():
            self._pool.rollout(
                [self._models[world] for world in chosen],
                self._scratch,
                self._state[chosen],
                control,
                nstep=substeps,
                state=states,
                sensordata=sensordata,
                skip_checks=True,
            )
        return states, sensordata

    def _measure(self, sensordata: NDArray[np.float64], at_reset: bool) -> State:
        state = torch.from_numpy(self._state).float()
        sensors = torch.from_numpy(sensordata).float()
        return self.scene.measure(
            Physics(state[:, self._qpos], state[:, self._qvel], sensors, self._changes, at_reset)
        )


class SecondModelEngine(CpuEngine):
    """The same task on a model that was built differently: a referee for what robosuite lacks."""

    _scene = "second_scene"

    @staticmethod
    def runs(task: Task) -> bool:
        return isinstance(task, RobotTask) and task.second_scene is not None
