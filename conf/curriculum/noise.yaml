# Noise grows from zero to its full size, pausing whenever success is low.
defaults:
  - optional noise@_here_: ${family}  # what the task needs in order to succeed at all
  - _self_

noise:
  key: noise.*.size
  start: 0.0
  span: 0.25
  signal: success
  threshold: 0.5
