# Double deep Q-learning, for discrete actions, with one head for each entry of the action.
defaults:
  - parts/off_policy@_here_
  - _self_

_target_: rlframe.algos.dqn.DQN
name: dqn

final_epsilon: 0.05
exploration_share: 0.2  # of the run, over which epsilon falls from 1
loss:
  _target_: torchrl.objectives.DQNLoss
  _partial_: true
  loss_function: l2
