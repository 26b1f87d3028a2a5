# @package _global_
# One choice among eight gripper yaws for a long block whose yaw is read wrongly.
defaults:
  - override /family: grasp_orientation
  - override /noise: x_uniform_0.2  # rad
  - override /reward: sparse
  - _self_

task:
  _target_: rlframe.tasks.grasp_orientation.task.GraspOrientation
  name: grasp_orientation

evaluation:
  validate_every: 1_000
