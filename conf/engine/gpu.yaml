# Thousands of worlds in MuJoCo Warp, with the policy and its learning on the same NVIDIA GPU.
_target_: rlframe.sim.gpu.GpuEngine
name: gpu
device: cuda  # cpu runs the same kernels slowly, to check a task where there is no GPU
contacts: 48  # room for this many a world on average
constraints: 192  # room for this many in any one world
