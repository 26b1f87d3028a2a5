"""Physics engines, robots and their controllers."""

import os

# Unless told otherwise, importing mujoco loads a GL library, which a server may not have.
os.environ.setdefault("MUJOCO_GL", "disable")
