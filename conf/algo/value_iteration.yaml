# @package _global_
# The exact answer, from the environment's table of transitions. It takes no steps.
steps: 0
algo:
  _target_: rlframe.algos.tabular.ValueIteration
  name: value_iteration
  gamma: 0.9
  tolerance: 1.0e-12
