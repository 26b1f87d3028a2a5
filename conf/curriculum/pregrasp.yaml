# Lift and bin picking: half of the episodes start with the open hand at the object, fading to none.
pregrasp:
  key: task.pregrasp_share
  start: 0.5
  span: 0.2
  signal: success  # fading on steps alone, some seeds forget how to grasp before they can reach
  threshold: 0.3
