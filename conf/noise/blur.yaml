# The camera is out of focus.
blur:
  _target_: rlframe.env.image_noise.Blur
  size: 1.0  # pixels, the standard deviation
