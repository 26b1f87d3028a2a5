# Noise grows from zero to its full size, pausing whenever success is low. Includes pregrasp.
defaults:
  - pregrasp  # without it the lift never succeeds, so the noise would never grow
  - _self_

noise:
  key: noise.*.size
  start: 0.0
  span: 0.25
  signal: success
  threshold: 0.5
