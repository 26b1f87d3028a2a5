# A fresh error of 2 mm every step.
jitter:
  _target_: rlframe.env.noise.Jitter
  reading: null  # the task's located object
  axes: null  # all
  distribution: gaussian
  size: 0.002
