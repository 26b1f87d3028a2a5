# An outside task's own simulator.
_target_: rlframe.sim.gymnasium.GymnasiumEngine
name: gymnasium
processes: null  # as many of the allotted cores as pay; results do not depend on it
