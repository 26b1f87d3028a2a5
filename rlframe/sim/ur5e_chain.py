"""The UR5e's kinematics, which a policy may know without a simulator. See rlframe.kinematics."""

from math import pi

# A pose that points the tool straight down, half a metre from the base, and the tool's rotation there.
REACHING_DOWN = (0.0, -1.3, 2.07, -2.34, -pi / 2, -pi / 2)
DOWNWARD = ((-1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, -1.0))


def chain_to(tool_length: float) -> list[tuple[float, float, float]]:
    return [
        (0.0, 0.163, 0.0),
        (0.0, 0.0, pi / 2),
        (-0.425, 0.0, 0.0),
        (-0.392, 0.134, 0.0),
        (0.0, 0.1, pi / 2),
        (0.0, 0.098 + tool_length, -pi / 2),
    ]
