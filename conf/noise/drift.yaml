# An error that wanders by 1 mm a step.
drift:
  _target_: rlframe.env.noise.Drift
  reading: null  # the task's located object
  axes: null  # all
  distribution: gaussian
  size: 0.001
