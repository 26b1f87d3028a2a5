# Peg in hole: the clearance narrows from 10 mm, pausing whenever success is low.
clearance:
  key: task.clearance
  start: 0.01
  span: 0.3
  signal: success
  threshold: 0.5
