# @package _global_
# The task's hand-written baseline. It trains nothing.
steps: 0
algo:
  _target_: rlframe.algos.scripted.Scripted
  name: scripted
  script: null  # its best; peg_in_hole has rocking, spiral and push
