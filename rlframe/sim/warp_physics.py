"""A control step and a reset in MuJoCo Warp, each recorded as one graph."""

import mujoco
import mujoco_warp
import torch
import warp

from rlframe.errors import UserError
from rlframe.sim.scene import Changes
from rlframe.sim.warp_model import WarpModel

_LEAST_WORLDS_POOLED = 64  # all worlds draw contacts from one pool, and a few do not average out


class WarpPhysics(WarpModel):
    STATE = ("qpos", "qvel", "act", "qacc_warmstart")

    def __init__(self, model: mujoco.MjModel, worlds: int, contacts: int, constraints: int) -> None:
        self._pooled = max(worlds, _LEAST_WORLDS_POOLED)
        super().__init__(model, worlds, naconmax=contacts * self._pooled, njmax=constraints)
        self._settings = {"contacts": contacts, "constraints": constraints}
        self._peaks = torch.zeros(2, dtype=torch.int32)
        carried = torch.eye(model.nbody, device="cpu")
        for body in range(model.nbody - 1, 0, -1):
            carried[:, model.body_parentid[body]] += carried[:, body]
        self._carried = carried.to(self._peaks.device)
        self._linked_loads = False

    def change(self, changes: Changes) -> None:
        """Also renews what MuJoCo derives from masses."""
        super().change(changes)
        loads = {row for array, row in changes if array in ("body_mass", "body_inertia")}
        if not loads:
            return
        mass, inertia = self._own("body_mass"), self._own("body_inertia")
        self._own("body_subtreemass").copy_(mass @ self._carried)
        weights = self._own("body_invweight0")
        # Warp's general way costs more than a control step. A loose body's is a division.
        for body in loads:
            if body is not None and self._is_loose(body):
                weights[:, body, 0] = 1 / mass[:, body]
                weights[:, body, 1] = (1 / inertia[:, body]).mean(dim=1)
            elif not self._linked_loads:
                self._linked_loads = True
                for array in ("dof_invweight0", "tendon_invweight0", "meaninertia"):
                    self._own(array)

    def record(self, substeps: int, one_more: bool) -> None:
        """Makes `forward` and `step`. `one_more` reads the sensors again after the last substep."""
        self.controls = torch.zeros(substeps + one_more, *self.data["ctrl"].shape)
        self.sensors = torch.zeros(substeps + one_more, *self.data["sensordata"].shape)
        model, data, peaks = self._model, self._data, warp.from_torch(self._peaks)
        controls, sensors = warp.from_torch(self.controls), warp.from_torch(self.sensors)

        def note_peaks() -> None:
            warp.launch(_note_peaks, data.nworld, [data.nacon, data.ncollision, data.nefc, peaks])

        def forward() -> None:
            if self._linked_loads:
                mujoco_warp.set_const_0(model, data)
            if self._geoms_move:
                self._place_geoms()
            mujoco_warp.forward(model, data)
            note_peaks()

        def step() -> None:
            for index in range(len(self.controls)):
                warp.copy(data.ctrl, controls[index])
                (mujoco_warp.step if index < substeps else mujoco_warp.forward)(model, data)
                if sensors.size:  # Warp cannot index an empty array
                    warp.copy(sensors[index], data.sensordata)
                note_peaks()

        before = {name: self.data[name].clone() for name in self.STATE}
        self.forward, self.step = self._graph(forward), self._graph(step)
        for name, values in before.items():
            self.data[name].copy_(values)

    def refuse_overflow(self) -> None:
        contacts, constraints = self._peaks.tolist()
        needed = {"contacts": -(-contacts // self._pooled), "constraints": constraints}
        for name, count in needed.items():
            if count > self._settings[name]:
                raise UserError(
                    f"engine.{name}={self._settings[name]} is too few: the worlds needed {count} "
                    f"each, and their physics went wrong. Run again with engine.{name}={2 * count}."
                )

    def _is_loose(self, body: int) -> bool:
        host = self._host
        free = host.body_dofnum[body] == 6 and host.body_jntnum[body] == 1
        return bool(free and body not in host.body_parentid)


@warp.kernel(enable_backward=False)  # type: ignore[untyped-decorator]
def _note_peaks(
    contacts: warp.array[int],
    near_pairs: warp.array[int],
    constraints: warp.array[int],
    peaks: warp.array[int],
) -> None:
    world = warp.tid()
    if world == 0:
        warp.atomic_max(peaks, 0, warp.max(contacts[0], near_pairs[0]))
    if constraints[world] > peaks[1]:
        warp.atomic_max(peaks, 1, constraints[world])
