# Proximal policy optimisation, with a recurrent policy; algo.core=null makes it an MLP.
defaults:
  - parts/networks@_here_
  - parts/collector@_here_
  - optimiser: soap
  - _self_

_target_: rlframe.algos.ppo.PPO
name: ppo

worlds: 512
repeat: 1  # control steps for which a decision is held
rollout_steps: 6  # decisions a world between updates; gradients reach this far back
sequence_steps: null  # cuts each rollout into shorter sequences, for more minibatches than worlds
epochs: 2
minibatches: 4
learning_rate: 7.0e-3
final_learning_rate: 0.0  # reached linearly
gamma: 0.99
lmbda: 0.95
clip: 0.2
entropy_weight: 0.005
error_weight: 0.5  # of the auxiliary loss that estimates the reading's error; 0 switches it off
reward_scale: null  # returns are standardised; a number scales rewards instead
initial_std: 0.5
action_exponent: 1.0  # the action is the network's output to this power, sign kept
action_scale: 1.0  # the share of the task's range of actions that the policy uses
max_grad_norm: 1.0
critic_sees_truth: true

core:
  _target_: torch.nn.GRUCell
  _partial_: true
  hidden_size: 32
advantage:
  _target_: torchrl.objectives.value.GAE
  _partial_: true
  average_gae: true
  vectorized: false  # the plain loop is quicker on short rollouts
buffer:
  _target_: torchrl.data.ReplayBuffer
  _partial_: true
  storage:
    _target_: torchrl.data.LazyTensorStorage
    max_size: ${...worlds}  # sequences
    device: auto
  sampler:
    _target_: torchrl.data.SamplerWithoutReplacement
loss:
  _target_: torchrl.objectives.ClipPPOLoss
  _partial_: true
  loss_critic_type: l2
  log_explained_variance: false
  functional: false
