# Lift: reach, grasp, raise and hold, gently.
reach:
  _target_: rlframe.tasks.noisy_lift.rewards.reach
  weight: 0.5
  sharpness: 5.0
reach_closely:
  _target_: rlframe.tasks.noisy_lift.rewards.reach
  weight: 0.5
  sharpness: 25.0
timely_grip:
  _target_: rlframe.tasks.noisy_lift.rewards.timely_grip
  weight: 0.25
  within: 0.02  # m
grasp:
  _target_: rlframe.tasks.noisy_lift.rewards.grasp
  weight: 0.5
  within: 0.025  # m
lift_progress:
  _target_: rlframe.tasks.noisy_lift.rewards.lift_progress
  weight: 2.0
  target_height: 0.23  # m; above the success line, so that the hold has margin
aloft:
  _target_: rlframe.tasks.noisy_lift.rewards.aloft
  weight: 0.5
overshoot:
  _target_: rlframe.tasks.noisy_lift.rewards.overshoot
  weight: -10.0
  height: 0.28  # m
sideways:  # or the arm wanders to full stretch while it holds
  _target_: rlframe.tasks.noisy_lift.rewards.sideways
  weight: -4.0
haste:
  _target_: rlframe.tasks.noisy_lift.rewards.haste
  weight: -10.0
  allowed: 0.06  # m/s
  within: 0.05  # m
excess_force:
  _target_: rlframe.tasks.noisy_lift.rewards.excess_force
  weight: -0.04
  allowed: 15.0  # N
