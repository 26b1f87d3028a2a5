# Lift: the five terms of Upadhyaya's article.
rise:
  _target_: rlframe.tasks.noisy_lift.rewards.rise
  weight: 10.0
sideways:
  _target_: rlframe.tasks.noisy_lift.rewards.sideways
  weight: -0.1
reach:
  _target_: rlframe.tasks.noisy_lift.rewards.reach
  weight: 1.0
  sharpness: 2.0
closed_near:
  _target_: rlframe.tasks.noisy_lift.rewards.closed_near
  weight: 2.0
  distance: 0.05  # m
  gap: 0.06  # m; a cube held across its corners keeps the fingers this far apart
success:
  _target_: rlframe.tasks.noisy_lift.rewards.first_success
  weight: 500.0
