# The plain policy gradient; algo.baseline=false drops its baseline.
defaults:
  - parts/networks@_here_
  - parts/collector@_here_
  - optimiser: soap
  - _self_

_target_: rlframe.algos.reinforce.Reinforce
name: reinforce

worlds: 8
repeat: 1  # control steps for which a decision is held
rollout_steps: null  # decisions a world between updates; null is one whole time limit
baseline: true
learning_rate: 1.0e-2
final_learning_rate: 0.0  # reached linearly
gamma: 0.99
reward_scale: null  # returns are standardised; a number scales rewards instead
initial_std: 0.5
action_exponent: 1.0  # the action is the network's output to this power, sign kept
action_scale: 1.0  # the share of the task's range of actions that the policy uses
max_grad_norm: 1.0
critic_sees_truth: true
core: null

advantage:
  _target_: torchrl.objectives.value.GAE
  _partial_: true
  vectorized: false
loss:
  _target_: torchrl.objectives.ReinforceLoss
  _partial_: true
  loss_critic_type: l2
  functional: false
optimiser:
  precondition_frequency: 2  # it takes few steps
