# Noise grows from zero to its full size, pausing whenever success is low.
noise:
  key: noise.*.size
  start: 0.0
  span: 0.25
  signal: success
  threshold: 0.5
