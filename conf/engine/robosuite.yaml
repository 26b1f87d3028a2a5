# Unmodified robosuite with its own controller: the referee.
_target_: rlframe.sim.robosuite.RobosuiteEngine
name: robosuite
max_workers: 8  # and never more than the allotted cores; each takes about 0.7 GB
