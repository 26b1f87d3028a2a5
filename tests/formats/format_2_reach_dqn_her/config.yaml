seed: 0
steps: 576
task:
  _target_: rlframe.tasks.reach.task.Reach
  name: reach
  seconds: 0.5
  tolerance: 0.01
  max_delta: 0.1
algo:
  encoder:
    _target_: torchrl.modules.MLP
    _partial_: true
    depth: 0
    out_features: 8
    activation_class:
      _target_: hydra.utils.get_class
      path: torch.nn.ReLU
    activate_last_layer: true
  head:
    _target_: torchrl.modules.MLP
    _partial_: true
    num_cells:
    - 8
    activation_class:
      _target_: hydra.utils.get_class
      path: torch.nn.ReLU
  critic:
    _target_: torchrl.modules.MLP
    _partial_: true
    num_cells:
    - 8
    activation_class:
      _target_: hydra.utils.get_class
      path: torch.nn.ReLU
  collector:
    _target_: torchrl.collectors.Collector
    _partial_: true
    track_traj_ids: false
    use_buffers: false
    auto_register_policy_transforms: false
  optimiser:
    _target_: pytorch_optimizer.SOAP
    _partial_: true
    weight_decay: 0.0
    precondition_frequency: 20
  worlds: 16
  repeat: 1
  rollout_steps: 12
  updates: 2
  batch_size: 16
  buffer_size: 600
  warmup: 64
  history: 0
  n_step: 1
  prioritised: false
  hindsight: true
  learning_rate: 0.003
  final_learning_rate: 0.0
  gamma: 0.88
  tau: 0.1
  reward_scale: null
  action_exponent: 3.0
  action_scale: 1.0
  max_grad_norm: 10.0
  critic_sees_truth: true
  buffer:
    _target_: rlframe.algos.hindsight.HindsightBuffer
    _partial_: true
    her_ratio: 0.8
    strategy: future
  storage:
    _target_: torchrl.data.LazyTensorStorage
    _partial_: true
  priorities:
    _target_: rlframe.algos.priorities.Priorities
    _partial_: true
    alpha: 0.6
    beta: 0.5
    floor: 0.001
  target_updater:
    _target_: torchrl.objectives.SoftUpdate
    _partial_: true
  _target_: rlframe.algos.dqn.DQN
  name: dqn_her
  final_epsilon: 0.05
  exploration_share: 0.2
  loss:
    _target_: torchrl.objectives.DQNLoss
    _partial_: true
    loss_function: l2
engine:
  _target_: rlframe.sim.cpu.CpuEngine
  name: cpu
  threads: null
logger:
  _target_: rlframe.loggers.logger.Logger
observation:
  readings:
  - joint_pos
  - joint_vel
  - target_pos
  features:
    hand:
      of: joint_pos
      chain:
      - - 0.0
        - 0.333
        - 0.0
      - - 0.0
        - 0.0
        - -1.5707963
      - - 0.0
        - 0.316
        - 1.5707963
      - - 0.0825
        - 0.0
        - 1.5707963
      - - -0.0825
        - 0.384
        - -1.5707963
      - - 0.0
        - 0.0
        - 1.5707963
      - - 0.088
        - 0.2035
        - 1.5707963
      minus: null
      through: null
      since: null
      steps: 1
      direction: null
      squash: null
    to_target:
      of: target_pos
      chain: null
      minus: hand
      through: null
      since: null
      steps: 1
      direction: null
      squash: null
    near_target:
      of: to_target
      chain: null
      minus: null
      through: null
      since: null
      steps: 1
      direction: null
      squash: 0.1
    at_target:
      of: to_target
      chain: null
      minus: null
      through: null
      since: null
      steps: 1
      direction: null
      squash: 0.02
    pull:
      of: near_target
      chain: null
      minus: null
      through: hand
      since: null
      steps: 1
      direction: null
      squash: null
    fine_pull:
      of: at_target
      chain: null
      minus: null
      through: hand
      since: null
      steps: 1
      direction: null
      squash: null
noise: {}
reward:
  closeness:
    _target_: rlframe.tasks.reach.rewards.closeness
    weight: 1.0
    scale: 0.005
  effort:
    _target_: rlframe.tasks.reach.rewards.effort
    weight: -0.1
curriculum: {}
training:
  task: {}
  noise: {}
  reward: {}
  randomize: {}
evaluation:
  episodes: 100
  training_engine_episodes: 2
  validation_episodes: 1
  validate_every: 100000
  objective: success
  referee: null
checkpoints:
  every_seconds: 30.0
  keep: 1
action:
  bins: 5
safety:
  action_limit: null
  smoothing_seconds: null
  workspace: null
  force_stop: null
randomize:
  mass: null
  friction: null
  size: null
  gain: null
  latency: null
