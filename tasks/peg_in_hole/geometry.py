"""Dimensions of the peg and the hole, in metres."""

from rlframe.sim.ur5e_chain import chain_to

PEG_RADIUS, PEG_LENGTH = 0.010, 0.05
HOLE_DEPTH = 0.020
HOLE_CENTRE = (-0.5, -0.134, 0.15)  # of its mouth, in the frame of the arm's base
START_HEIGHT = 0.003
PLATE_RADIUS = 0.04
CHAIN = chain_to(PEG_LENGTH)
