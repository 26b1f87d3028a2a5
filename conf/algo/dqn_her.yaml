# DQN with hindsight experience replay, for tasks with a goal.
defaults:
  - dqn
  - parts/hindsight@_here_
  - _self_

name: dqn_her
