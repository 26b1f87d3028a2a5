# SAC with hindsight experience replay, for tasks with a goal.
defaults:
  - sac
  - parts/hindsight@_here_
  - _self_

name: sac_her
