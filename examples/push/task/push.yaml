# @package _global_
# Push a puck onto a goal.
defaults:
  - override /family: push
  - override /noise: xy_uniform_0.01
  - override /reward: shaped
  - _self_

task:
  _target_: push.Push
  name: push
  seconds: 5.0
  speed: 0.3  # m/s
  tolerance: 0.03  # m, at the end

observation:
  features:
    to_puck: {of: puck_pos, minus: pusher_pos}
    to_goal: {of: goal_pos, minus: puck_pos}
    heading: {of: to_goal, direction: 0.01}
    puck_motion: {of: puck_pos, since: previous}
