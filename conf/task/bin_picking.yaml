# @package _global_
# A UR5e takes a named object out of a bin of up to three. Tests use shapes that training never saw.
defaults:
  - override /family: bin_picking
  - override /observation: object_pose
  - override /noise: xyz_uniform_0.003
  - override /reward: shaped
  - override /curriculum: pregrasp
  - override /randomize: objects
  - _self_

task:
  _target_: rlframe.tasks.bin_picking.task.BinPicking
  name: bin_picking
  seconds: 6.0
  shapes: [box, cylinder, capsule, mesh]
  half_width: [0.021, 0.025]  # m, and half the height; the fingers open to 0.04
  half_length: [0.04, 0.045]
  mesh_seed: 1  # names a set of 32 convex meshes
  clutter: 0.67  # the chance of each of the two other objects
  success_height: 0.15  # m above its resting height
  hold_seconds: 0.5
  knock_out: 0.0  # the share of episodes in which the first grasp is knocked out

training:
  task:
    half_width: [0.012, 0.021]
    half_length: [0.025, 0.04]
    mesh_seed: 0
    knock_out: 0.3
    cut_short_share: 0.8  # holding still teaches little
    pregrasp_share: 0.0
