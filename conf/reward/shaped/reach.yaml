# Come closer, and stay calm.
closeness:
  _target_: rlframe.tasks.reach.rewards.closeness
  weight: 1.0
  scale: 0.005  # m
effort:
  _target_: rlframe.tasks.reach.rewards.effort
  weight: -0.1
