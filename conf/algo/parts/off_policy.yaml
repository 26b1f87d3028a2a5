defaults:
  - networks@_here_
  - collector@_here_
  - /algo/optimiser@optimiser: soap
  - _self_

worlds: 16
repeat: 1  # control steps for which a decision is held
rollout_steps: 8  # decisions a world in each batch
updates: 12  # gradient steps for each batch
batch_size: 256
buffer_size: 500_000  # decisions
warmup: 1_000  # random decisions before learning starts
history: 1  # earlier readings and actions that the policy sees; 0 switches it off
n_step: 1
prioritised: false
hindsight: false
learning_rate: 3.0e-3
final_learning_rate: 0.0  # reached linearly
gamma: 0.99
tau: 0.1  # how far the target networks move at each gradient step
reward_scale: null  # found from the rewards seen; a number fixes it
action_exponent: 1.0  # the action is the network's output to this power, sign kept
action_scale: 1.0  # the share of the task's range of actions that the policy uses
max_grad_norm: 10.0
critic_sees_truth: true

buffer:
  _target_: torchrl.data.TensorDictReplayBuffer
  _partial_: true
storage:
  _target_: torchrl.data.LazyTensorStorage
  _partial_: true
  device: auto
priorities:  # with prioritised=true
  _target_: rlframe.algos.priorities.Priorities
  _partial_: true
  alpha: 0.6
  beta: 0.5
  floor: 1.0e-3  # added to every error
target_updater:
  _target_: torchrl.objectives.SoftUpdate
  _partial_: true
