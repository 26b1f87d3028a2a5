# @package _global_
# The task's hand-written baseline. It trains nothing.
steps: 0
algo:
  _target_: rlframe.algos.scripted.Scripted
  name: scripted
