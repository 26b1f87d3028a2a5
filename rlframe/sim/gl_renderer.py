"""Pictures from MuJoCo's OpenGL renderer, shared among worker processes.

Not threads: OSMesa and torch each bring their own LLVM, and the two cannot share a process.
"""

import numpy as np
import torch
from torch import Tensor

from rlframe.sim.gl import gl_backend
from rlframe.sim.looks import Looks
from rlframe.sim.scene import Pose, Scene
from rlframe.sim.worker import Worker


class GlRenderer:
    def __init__(self, scene: Scene, camera: str | None, size: int, workers: int) -> None:
        backend, self._looks = gl_backend(), Looks(scene, camera)
        arguments = (self._looks.model, self._looks.camera, size, backend)
        self._workers = [Worker("rlframe.sim.gl:Painter", *arguments) for _ in range(workers)]

    def render(self, pose: Pose) -> Tensor:
        qpos, marks, changes = self._looks.arrays(pose)
        shares = np.array_split(np.arange(len(qpos)), min(len(qpos), len(self._workers)))
        for worker, rows in zip(self._workers, shares, strict=False):
            own = {key: values[rows] for key, values in changes.items()}
            worker.send("paint", qpos[rows], marks[rows], own)
        painted = [worker.receive() for worker in self._workers[: len(shares)]]
        return torch.from_numpy(np.concatenate(painted))

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
