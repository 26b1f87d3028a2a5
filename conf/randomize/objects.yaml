# Mass and friction alone.
defaults:
  - none
  - _self_

mass: [0.5, 3.0]  # times the model's
friction: [0.5, 1.2]
