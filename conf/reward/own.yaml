# What an outside environment, or the grid, pays by itself.
own:
  _target_: rlframe.env.outside.own_reward
  weight: 1.0
