# @package _global_
# Bin picking: trained on one box, with one mass and friction, and tested as usual.
training:
  task:
    shapes: [box]
    half_width: [0.0165, 0.0165]
    half_length: [0.0325, 0.0325]
  randomize: {mass: null, friction: null}
