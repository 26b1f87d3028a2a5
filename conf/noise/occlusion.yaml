# A black square hides part of the camera's picture, somewhere new in each episode.
occlusion:
  _target_: rlframe.env.image_noise.Occlusion
  size: 0.25  # of the picture's side
