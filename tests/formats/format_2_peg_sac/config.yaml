seed: 0
steps: 576
task:
  _target_: rlframe.tasks.peg_in_hole.task.PegInHole
  name: peg_in_hole
  seconds: 0.5
  placement: 0.05
  clearance: 0.001
  max_delta: 0.01
  force_limit: 5.0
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
  history: 1
  n_step: 3
  prioritised: true
  hindsight: false
  learning_rate: 0.003
  final_learning_rate: 0.0
  gamma: 0.95
  tau: 0.1
  reward_scale: 0.2
  action_exponent: 1.0
  action_scale: 0.14
  max_grad_norm: 10.0
  critic_sees_truth: true
  buffer:
    _target_: torchrl.data.TensorDictReplayBuffer
    _partial_: true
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
  _target_: rlframe.algos.sac.SAC
  name: sac
  target_entropy: -0.5
  scripted_warmup: false
  loss:
    _target_: torchrl.objectives.SACLoss
    _partial_: true
    loss_function: l2
    alpha_init: 0.05
    deactivate_vmap: true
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
  - wrench
  - hole_offset
  features:
    light_touch:
      of: wrench
      chain: null
      minus: null
      through: null
      since: null
      steps: 1
      direction: null
      squash: 0.5
    centre_of_pressure:
      of: wrench
      chain: null
      minus: null
      through: null
      since: null
      steps: 1
      direction: 0.1
      squash: null
    near_surface:
      of: hole_offset
      chain: null
      minus: null
      through: null
      since: null
      steps: 1
      direction: null
      squash: 0.001
    peg_motion:
      of: hole_offset
      chain: null
      minus: null
      through: null
      since: previous
      steps: 1
      direction: null
      squash: null
    last_action:
      of: action
      chain: null
      minus: null
      through: null
      since: null
      steps: 1
      direction: null
      squash: null
noise:
  offset:
    _target_: rlframe.env.noise.Offset
    reading: null
    axes: xy
    distribution: uniform
    size: 0.005
reward:
  touching_down:
    _target_: rlframe.tasks.peg_in_hole.rewards.touching_down
    weight: 0.5
    scale: 0.003
  near_axis:
    _target_: rlframe.tasks.peg_in_hole.rewards.on_axis
    weight: 1.0
    scale: 0.006
  on_axis:
    _target_: rlframe.tasks.peg_in_hole.rewards.on_axis
    weight: 0.5
    scale: 0.001
  depth:
    _target_: rlframe.tasks.peg_in_hole.rewards.depth
    weight: 2.0
  seated:
    _target_: rlframe.tasks.peg_in_hole.rewards.seated
    weight: 1.0
  tilt:
    _target_: rlframe.tasks.peg_in_hole.rewards.tilt
    weight: -2.0
  lateral_force:
    _target_: rlframe.tasks.peg_in_hole.rewards.lateral_force
    weight: -0.1
  near_stop:
    _target_: rlframe.tasks.peg_in_hole.rewards.near_stop
    weight: -1.5
    allowed: 2.2
  excess_push:
    _target_: rlframe.tasks.peg_in_hole.rewards.excess_push
    weight: -0.1
    allowed: 4.0
curriculum: {}
training:
  task:
    force_limit: 4.0
    plays_on_share: 0.1
  noise: {}
  reward: {}
  randomize: {}
evaluation:
  episodes: 200
  training_engine_episodes: 2
  validation_episodes: 1
  validate_every: 100000
  objective: success
  referee: null
checkpoints:
  every_seconds: 30.0
  keep: 1
action:
  bins: null
safety:
  action_limit: 1.0
  smoothing_seconds: 0.1
  workspace:
    reading: joint_pos
    step: 0.01
    low:
    - -0.5
    - -1.8
    - 1.5
    - -2.8
    - -1.8
    - -2.1
    high:
    - 0.5
    - -0.8
    - 2.6
    - -1.9
    - -1.3
    - -1.0
    chain: null
  force_stop:
    reading: wrench
    limit: 5.0
    axes: xy
    seconds: 0.02
randomize:
  mass:
  - 0.5
  - 2.0
  friction:
  - 0.7
  - 1.3
  size:
  - 0.9
  - 1.1
  gain:
  - 0.8
  - 1.2
  latency:
  - 0
  - 1
