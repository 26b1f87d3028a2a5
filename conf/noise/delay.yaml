# The reading is one control step old.
delay:
  _target_: rlframe.env.noise.Delay
  reading: null  # the task's located object
  axes: null  # all
  steps: 1
