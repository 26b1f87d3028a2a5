seed: 0
steps: 576
task:
  _target_: rlframe.tasks.noisy_lift.task.NoisyLift
  name: noisy_lift
  seconds: 5.0
  placement: 0.1
  success_height: 0.2
  hold_seconds: 0.5
  force_limit: 50.0
algo:
  _target_: rlframe.algos.ppo.PPO
  name: ppo
  worlds: 16
  repeat: 2
  rollout_steps: 6
  epochs: 2
  minibatches: 4
  learning_rate: 0.007
  final_learning_rate: 0.0
  gamma: 0.92
  lmbda: 0.8
  clip: 0.2
  entropy_weight: 0.005
  error_weight: 0.5
  reward_scale: 0.05
  initial_std: 0.5
  action_exponent: 2.0
  max_grad_norm: 1.0
  critic_sees_truth: true
  encoder:
    _target_: torchrl.modules.MLP
    _partial_: true
    depth: 0
    out_features: 8
    activation_class:
      _target_: hydra.utils.get_class
      path: torch.nn.ReLU
    activate_last_layer: true
  core:
    _target_: torch.nn.GRUCell
    _partial_: true
    hidden_size: 4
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
  advantage:
    _target_: torchrl.objectives.value.GAE
    _partial_: true
    average_gae: true
    vectorized: false
  buffer:
    _target_: torchrl.data.ReplayBuffer
    _partial_: true
    storage:
      _target_: torchrl.data.LazyTensorStorage
      max_size: 16
    sampler:
      _target_: torchrl.data.SamplerWithoutReplacement
  loss:
    _target_: torchrl.objectives.ClipPPOLoss
    _partial_: true
    loss_critic_type: l2
    log_explained_variance: false
    functional: false
  optimiser:
    _target_: pytorch_optimizer.SOAP
    _partial_: true
    weight_decay: 0.0
    precondition_frequency: 20
engine:
  _target_: rlframe.sim.cpu.CpuEngine
  name: cpu
  threads: null
logger:
  _target_: rlframe.loggers.logger.Logger
observation:
  readings:
  - cube_pos
  - eef_pos
  - gripper_qpos
  - wrist_wrench
  features:
    to_cube:
      of: cube_pos
      minus: eef_pos
      since: null
      squash: null
    near_cube:
      of: cube_pos
      minus: eef_pos
      since: null
      squash: 0.025
    hand_motion:
      of: eef_pos
      minus: null
      since: previous
      squash: null
    finger_motion:
      of: gripper_qpos
      minus: null
      since: previous
      squash: null
    cube_moved:
      of: cube_pos
      minus: null
      since: start
      squash: 0.02
    last_action:
      of: action
      minus: null
      since: null
      squash: null
    light_touch:
      of: wrist_wrench
      minus: null
      since: null
      squash: 1.0
    touch_change:
      of: wrist_wrench
      minus: null
      since: previous
      squash: 5.0
noise:
  offset:
    _target_: rlframe.env.noise.Offset
    reading: null
    axes: y
    distribution: uniform
    size: 0.05
reward:
  reach:
    _target_: rlframe.tasks.noisy_lift.rewards.reach
    weight: 0.5
    sharpness: 5.0
  reach_closely:
    _target_: rlframe.tasks.noisy_lift.rewards.reach
    weight: 0.5
    sharpness: 25.0
  timely_grip:
    _target_: rlframe.tasks.noisy_lift.rewards.timely_grip
    weight: 0.25
    within: 0.02
  grasp:
    _target_: rlframe.tasks.noisy_lift.rewards.grasp
    weight: 0.5
    within: 0.025
  lift_progress:
    _target_: rlframe.tasks.noisy_lift.rewards.lift_progress
    weight: 2.0
    target_height: 0.23
  aloft:
    _target_: rlframe.tasks.noisy_lift.rewards.aloft
    weight: 0.5
  overshoot:
    _target_: rlframe.tasks.noisy_lift.rewards.overshoot
    weight: -10.0
    height: 0.28
  sideways:
    _target_: rlframe.tasks.noisy_lift.rewards.sideways
    weight: -4.0
  haste:
    _target_: rlframe.tasks.noisy_lift.rewards.haste
    weight: -10.0
    allowed: 0.06
    within: 0.05
  excess_force:
    _target_: rlframe.tasks.noisy_lift.rewards.excess_force
    weight: -0.04
    allowed: 15.0
curriculum:
  pregrasp:
    key: task.pregrasp_share
    start: 0.5
    span: 0.2
    signal: success
    threshold: 0.3
training:
  task:
    force_stop: 0.8
    cut_short_share: 0.8
    pregrasp_share: 0.0
  noise:
    actuator_gain:
      _target_: rlframe.env.noise.Gain
      reading: action
      axes: xyz
      size: 0.15
  reward: {}
evaluation:
  episodes: 100
  training_engine_episodes: 4
  validation_episodes: 2
  validate_every: 100000
  objective: success
  referee: null
checkpoints:
  every_seconds: 30.0
  keep: 1
