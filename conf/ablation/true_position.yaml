# @package _global_
# Trained and tested on true readings.
defaults:
  - override /noise: none
