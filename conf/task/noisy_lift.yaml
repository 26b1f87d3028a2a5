# @package _global_
# A Panda lifts a cube whose position is read wrongly.
defaults:
  - /engine@evaluation.referee: robosuite
  - override /observation: touch
  - override /noise: y_uniform_0.05
  - override /reward: shaped
  - override /curriculum: pregrasp
  - _self_

task:
  _target_: rlframe.tasks.noisy_lift.task.NoisyLift
  name: noisy_lift
  seconds: 5.0
  placement: 0.10  # m either way, in x and y
  success_height: 0.20  # m above the cube's resting height
  hold_seconds: 0.5
  force_limit: 50.0  # N at the wrist, averaged over a control step

training:
  task:
    force_stop: 0.8  # of force_limit; the margin covers the difference between the engines
    cut_short_share: 0.8  # holding still teaches little
    pregrasp_share: 0.0
  noise:
    actuator_gain:  # keeps the policy from relying on one engine's exact response
      _target_: rlframe.env.noise.Gain
      reading: action
      axes: xyz
      size: 0.15
