# @package _global_
defaults:
  - gymnasium_sac_her
