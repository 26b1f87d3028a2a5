# @package _global_
# Trained as with physics, and tested beyond those ranges.
defaults:
  - physics@training.randomize
  - _self_

randomize:
  mass: [2.0, 3.0]
  friction: [0.5, 0.7]
  size: [0.8, 0.9]
  gain: [0.7, 0.8]
  latency: [2, 2]
