# Lift: half of the episodes start with the fingers around the cube, fading to none.
pregrasp:
  key: task.pregrasp_share
  start: 0.5
  span: 0.3
  signal: steps
