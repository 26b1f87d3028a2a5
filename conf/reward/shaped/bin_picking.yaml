# Line up, reach, grasp, raise and hold, gently.
aligned:
  _target_: rlframe.tasks.bin_picking.rewards.aligned
  weight: 0.5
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
raised:
  _target_: rlframe.tasks.bin_picking.rewards.raised
  weight: 2.0
  height: 0.2  # m; above the success line, so that the hold has margin
aloft:
  _target_: rlframe.tasks.noisy_lift.rewards.aloft
  weight: 0.5
strayed:
  _target_: rlframe.tasks.bin_picking.rewards.strayed
  weight: -5.0
  allowed: 0.15  # m
excess_force:
  _target_: rlframe.tasks.noisy_lift.rewards.excess_force
  weight: -0.02
  allowed: 15.0  # N
