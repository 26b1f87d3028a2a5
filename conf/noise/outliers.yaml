# One reading in fifty is off by up to 0.1 m.
outliers:
  _target_: rlframe.env.noise.Outliers
  reading: null  # the task's located object
  axes: null  # all
  distribution: uniform
  size: 0.1
  probability: 0.02
