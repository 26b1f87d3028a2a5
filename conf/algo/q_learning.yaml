# Q-learning on a table, for discrete readings and actions.
defaults:
  - parts/collector@_here_
  - _self_

_target_: rlframe.algos.tabular.QLearning
name: q_learning

worlds: 64
rollout_steps: 4  # decisions a world between updates of the table
alpha: 0.5
final_alpha: ${.alpha}  # reached linearly
gamma: 0.9
epsilon: 0.1
double: false
