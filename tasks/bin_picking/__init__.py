"""A UR5e takes a named object out of a bin, and takes it again if it is knocked away."""
