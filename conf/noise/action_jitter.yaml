# A fresh error on every action.
action_jitter:
  _target_: rlframe.env.noise.Jitter
  reading: action
  axes: null  # all
  distribution: gaussian
  size: 0.05
