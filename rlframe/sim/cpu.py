"""The `cpu` engine: hundreds of worlds of one MuJoCo model, stepped on every allotted core."""

import copy
import pkgutil
import time
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import PositiveInt
from torch import Tensor

from rlframe.cores import allotted_cores
from rlframe.env.conditions import Conditions
from rlframe.env.state import State
from rlframe.env.task import RobotTask, Task
from rlframe.sim.engine import Engine
from rlframe.sim.randomise import randomised
from rlframe.sim.scene import Changes, Physics, Scene, Start

# MuJoCo answers a blow-up by silently resetting the world, clock included. A clock that starts
# above zero always shows it.
_START_TIME = 1.0
_MAX_SPEED = 1e3  # m/s or rad/s; MuJoCo itself objects only at 1e10


class CpuEngine(Engine):
    randomises = True
    _scene = "scene"  # the task's attribute that names it

    @staticmethod
    def runs(task: Task) -> bool:
        return isinstance(task, RobotTask)

    def __init__(self, task: RobotTask, worlds: int, threads: PositiveInt | None = None) -> None:
        import mujoco  # not at the top: configs are checked before any simulator loads
        from mujoco.rollout import Rollout

        # Blow-ups are counted here. MuJoCo would also print them and drop a log file.
        mujoco.set_mju_user_warning(lambda message: None)
        self.worlds = worlds
        self.scene: Scene = pkgutil.resolve_name(getattr(task, self._scene))(task)
        model = self.scene.model
        self._period = 1 / task.hz
        self._substeps = round(self._period / model.opt.timestep)
        self._models = [copy.copy(model) for _ in range(worlds)]
        self._changes: Changes = {}
        threads = min(threads or allotted_cores(), worlds)
        self._pool = Rollout(nthread=threads if threads > 1 else 0)
        self._scratch = [mujoco.MjData(model) for _ in range(threads)]
        self._refresh_constants = mujoco.mj_setConst
        # A row of MuJoCo's full physics state starts with time, qpos, qvel and act.
        ends = np.cumsum([1, model.nq, model.nv, model.na])
        self._qpos, self._qvel, self._act = map(slice, ends[:-1], ends[1:])
        size = mujoco.mj_stateSize(model, mujoco.mjtState.mjSTATE_FULLPHYSICS)
        self._state = np.zeros((worlds, size))

    def reset(self, mask: Tensor, conditions: Conditions) -> State:
        start = self.scene.start(conditions)
        start.model = randomised(self.scene, start.model, conditions)
        return self.place(mask, start)

    def place(self, mask: Tensor, start: Start) -> State:
        """Puts the masked worlds into a given start."""
        chosen = mask.numpy().nonzero()[0]
        self._state[chosen] = 0
        self._state[chosen, 0] = _START_TIME
        self._state[chosen, self._qpos] = start.qpos.numpy()[chosen]
        if start.act is not None:
            self._state[chosen, self._act] = start.act.numpy()[chosen]
        for key, values in start.model.items():
            self._changes[key] = self._changes.get(key, values).index_put((mask,), values[mask])
        self._change_models(chosen)
        # One discarded substep reads the sensors at the start.
        idle = np.zeros((len(chosen), 1, self.scene.model.nu))
        sensordata = np.zeros((self.worlds, 1, self.scene.model.nsensordata))
        _, sensordata[chosen] = self._roll(chosen.tolist(), idle)
        return self._measure(sensordata, at_reset=True)

    def step(self, action: Tensor) -> tuple[State, Tensor]:
        substeps = self._substeps + self.scene.fresh_sensors
        qpos = torch.from_numpy(self._state[:, self._qpos]).float()
        control = self.scene.control(action, qpos).double()
        control = control.view(self.worlds, -1, control.shape[-1]).expand(-1, substeps, -1)
        busy = self._busy()
        expected_time = self._state[busy, 0] + self._period
        sensordata = np.zeros((self.worlds, substeps, self.scene.model.nsensordata))
        states, sensordata[busy] = self._roll(busy, control[busy].numpy())
        self._state[busy] = state = states[:, self._substeps - 1]
        on_time = np.abs(state[:, 0] - expected_time) < 1e-6
        blew_up = np.zeros(self.worlds, bool)
        blew_up[busy] = ~(on_time & (np.abs(state[:, self._qvel]) < _MAX_SPEED).all(axis=1))
        return self._measure(sensordata, at_reset=False), torch.from_numpy(blew_up)

    def state_dict(self) -> dict[str, Any]:
        return {"state": torch.tensor(self._state), "model": dict(self._changes)}

    def load_state_dict(self, saved: Mapping[str, Any]) -> None:
        self._state, self._changes = saved["state"].clone().numpy(), dict(saved["model"])
        self._change_models(np.arange(self.worlds))

    def close(self) -> None:
        self._pool.close()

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
        started = time.perf_counter()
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
        self.physics_seconds += time.perf_counter() - started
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
