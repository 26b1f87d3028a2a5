# Three of the camera's pictures in ten are lost, and the last one stands.
dropped_frames:
  _target_: rlframe.env.noise.Dropout
  reading: image
  probability: 0.3
