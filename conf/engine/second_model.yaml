# The task on a differently built MuJoCo model: the referee of peg_in_hole.
_target_: rlframe.sim.cpu.SecondModelEngine
name: second_model
threads: null  # all allotted cores; results do not depend on it
