# Q-learning on two tables, each valuing the other's choice, so that noise does not inflate them.
defaults:
  - q_learning
  - _self_

name: double_q_learning
double: true
