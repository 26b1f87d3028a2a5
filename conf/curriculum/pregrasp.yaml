# Lift: half of the episodes start with the open hand around or just above the cube, fading to none.
pregrasp:
  key: task.pregrasp_share
  start: 0.5
  span: 0.3
  signal: steps
