# The reading is rounded to 5 mm.
quantisation:
  _target_: rlframe.env.noise.Quantisation
  reading: null  # the task's located object
  axes: null  # all
  size: 0.005
