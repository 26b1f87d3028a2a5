# One update in ten is lost, and the last value stands.
dropout:
  _target_: rlframe.env.noise.Dropout
  reading: null  # the task's located object
  axes: null  # all
  probability: 0.1
