"""Dimensions of robosuite's Lift scene, in metres."""

TABLE_HEIGHT = 0.8
TABLE_HALF_WIDTH = 0.4
ROBOT_BASE = (-0.56, 0.0, 0.912)
CUBE_HALF_SIZES = (0.020, 0.022)  # the range from which each of the three is drawn
CUBE_DROP = 0.01  # the cube starts this far above the table
