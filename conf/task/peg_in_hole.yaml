# @package _global_
# A UR5e seats a 20 mm peg in a 21 mm hole whose position is read wrongly.
defaults:
  - /engine@evaluation.referee: second_model
  - override /family: peg_in_hole
  - override /observation: insertion
  - override /noise: xy_uniform_0.005
  - override /reward: shaped
  - override /safety: envelope
  - _self_

task:
  _target_: rlframe.tasks.peg_in_hole.task.PegInHole
  name: peg_in_hole
  seconds: 10.0
  placement: 0.05  # m either way, in x and y
  clearance: 0.001  # m by which the hole is wider than the peg
  max_delta: 0.01  # rad a control step
  force_limit: 5.0  # N across the peg, averaged over 20 ms

training:
  task:
    force_limit: 4.0  # for a margin
    plays_on_share: 0.1  # so that the critic learns what being seated is worth

evaluation:
  episodes: 200
  training_engine_episodes: 200
