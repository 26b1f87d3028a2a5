# The reading has no y at all.
blank:
  _target_: rlframe.env.noise.Blank
  reading: null  # the task's located object
  axes: y
