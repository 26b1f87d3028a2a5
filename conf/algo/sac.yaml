# Soft actor-critic with automatic temperature, for continuous actions.
defaults:
  - parts/off_policy@_here_
  - _self_

_target_: rlframe.algos.sac.SAC
name: sac

target_entropy: -1.0  # for each entry of the action
scripted_warmup: false  # true: the task's script, with jitter, acts during the warm-up
loss:
  _target_: torchrl.objectives.SACLoss
  _partial_: true
  loss_function: l2
  alpha_init: 0.02
  deactivate_vmap: true  # a plain loop over two critics is quicker
