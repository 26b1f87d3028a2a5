"""A UR5e finds a hole by touch, and seats a peg in it."""
