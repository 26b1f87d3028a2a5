# @package _global_
# Peg in hole with SAC, steps of 0.01 rad and a reward that invites hovering.
defaults:
  - override /task: peg_in_hole
  - override /algo: sac
  - override /reward: lesson
  - _self_

steps: 100_000
training:
  task: {force_limit: 5.0, plays_on_share: 0.0}
algo:
  gamma: 0.99
  tau: 0.005
  n_step: 1
  action_exponent: 1.0
  action_scale: 1.0
  reward_scale: null
