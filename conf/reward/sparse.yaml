# Lift: 1 for every step at which the episode would count as a success, and nothing else.
success:
  _target_: rlframe.tasks.noisy_lift.rewards.success
  weight: 1.0
