# 1 for every step at which the episode would count as a success, and nothing else.
success:
  _target_: rlframe.env.reward.success
  weight: 1.0
