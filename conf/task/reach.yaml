# @package _global_
# A Panda brings its hand to a target anywhere in its workspace, by its seven joints.
defaults:
  - override /family: reach
  - override /observation: joints
  - override /reward: shaped
  - _self_

task:
  _target_: rlframe.tasks.reach.task.Reach
  name: reach
  seconds: 3.0
  tolerance: 0.01  # m, at the end
  max_delta: 0.1  # rad a control step
