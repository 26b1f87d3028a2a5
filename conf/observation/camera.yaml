# A camera in place of touch. Its pictures are 128 x 128 x 3 bytes, top row first.
defaults:
  - _self_
  - optional camera@_here_: ${family}  # which other readings the task keeps
  - override /sight@_global_.sight: camera

readings: null  # all, and image
camera:
  name: frontview
  size: 128  # pixels a side
  every: 10  # control steps from one picture to the next
  shuffled: false  # true shows each world another's picture
  vision:
    convolutions: [[8, 4, 4], [4, 3, 1]]  # channels, kernel and stride of each
    colour_gain: 64.0  # over brightness; without it, the keypoints settle on the arm
    hidden: 64
    outputs: null  # as many as the located reading has
    locate: true  # an auxiliary loss makes them that reading's true value
    end_to_end: false  # true lets the algorithm's own loss reach the pictures too
    learning_rate: 1.0e-2  # of the auxiliary loss, falling to zero
    epochs: 2
    batch_size: 32
    recolouring: 0.25  # how far its pictures' colours are changed at random
