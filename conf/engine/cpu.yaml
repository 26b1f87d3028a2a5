# Hundreds of MuJoCo worlds, stepped on every allotted core.
_target_: rlframe.sim.cpu.CpuEngine
name: cpu
threads: null  # all allotted cores; results do not depend on it
