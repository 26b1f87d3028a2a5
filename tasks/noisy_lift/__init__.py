"""Lift a cube whose position is read wrongly: the Lift scene of robosuite, with the Panda."""
