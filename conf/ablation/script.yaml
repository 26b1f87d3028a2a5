# @package _global_
# The scripted pick, which trusts the reading.
defaults:
  - override /algo: scripted
