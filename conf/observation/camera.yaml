# A camera in place of touch. Its pictures are 128 x 128 x 3 bytes, top row first.
defaults:
  - _self_
  - camera@_here_: ${family}  # the task's other readings

camera:
  name: frontview
  size: 128  # pixels a side
  every: 10  # control steps from one picture to the next
  shuffled: false  # true shows each world another's picture
  vision:
    convolutions: [[16, 4, 4], [8, 3, 1]]  # channels, kernel and stride of each
    hidden: 64
    outputs: null  # as many as the located reading has
    locate: true  # an auxiliary loss makes them that reading's true value
    end_to_end: false  # true lets the algorithm's own loss reach the pictures too
    learning_rate: 5.0e-3  # of the auxiliary loss, falling to zero
    epochs: 1
    batch_size: 32
    recolouring: 0.25  # how far its pictures' colours are changed at random
