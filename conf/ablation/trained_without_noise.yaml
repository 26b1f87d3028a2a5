# @package _global_
# Trained on true readings, tested on noisy ones.
training:
  noise:
    offset: null
