# @package _global_
# Trained and tested with no y in the reading at all.
defaults:
  - override /noise: y_blank
