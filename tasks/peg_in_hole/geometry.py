"""Dimensions of the peg, the hole and the arm, in metres and radians."""

from math import pi

PEG_RADIUS, PEG_LENGTH = 0.010, 0.05
HOLE_DEPTH = 0.020
HOLE_CENTRE = (-0.5, -0.134, 0.15)  # of its mouth, in the frame of the arm's base
START_HEIGHT = 0.003
PLATE_RADIUS = 0.04

# The UR5e to the tip of the peg; see rlframe.kinematics.
CHAIN = [
    (0.0, 0.163, 0.0),
    (0.0, 0.0, pi / 2),
    (-0.425, 0.0, 0.0),
    (-0.392, 0.134, 0.0),
    (0.0, 0.1, pi / 2),
    (0.0, 0.098 + PEG_LENGTH, -pi / 2),
]
HOME = (0.0, -1.3, 2.07, -2.34, -pi / 2, -pi / 2)  # about the pose over the centre
UPRIGHT = ((-1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, -1.0))  # the peg's rotation there
