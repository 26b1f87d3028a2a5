seed: 0
steps: 576
task:
  _target_: rlframe.tasks.noisy_lift.task.NoisyLift
  name: noisy_lift
  seconds: 0.5
  placement: 0.1
  success_height: 0.2
  hold_seconds: 0.5
  force_limit: 50.0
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
  _target_: rlframe.algos.ppo.PPO
  name: ppo
  worlds: 16
  repeat: 1
  rollout_steps: 12
  sequence_steps: null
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
  action_scale: 1.0
  max_grad_norm: 1.0
  critic_sees_truth: true
  core:
    _target_: torch.nn.GRUCell
    _partial_: true
    hidden_size: 4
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
      device: auto
    sampler:
      _target_: torchrl.data.SamplerWithoutReplacement
  loss:
    _target_: torchrl.objectives.ClipPPOLoss
    _partial_: true
    loss_critic_type: l2
    log_explained_variance: false
    functional: false
engine:
  _target_: rlframe.sim.cpu.CpuEngine
  name: cpu
  threads: null
logger:
  _target_: rlframe.loggers.logger.Logger
observation:
  readings:
  - image
  - cube_pos
  - eef_pos
  - gripper_qpos
  features:
    to_cube:
      of: cube_pos
      chain: null
      minus: eef_pos
      through: null
      since: null
      steps: 1
      direction: null
      squash: null
    near_cube:
      of: cube_pos
      chain: null
      minus: eef_pos
      through: null
      since: null
      steps: 1
      direction: null
      squash: 0.025
    hand_motion:
      of: eef_pos
      chain: null
      minus: null
      through: null
      since: previous
      steps: 1
      direction: null
      squash: null
    finger_motion:
      of: gripper_qpos
      chain: null
      minus: null
      through: null
      since: previous
      steps: 1
      direction: null
      squash: null
    cube_moved:
      of: cube_pos
      chain: null
      minus: null
      through: null
      since: start
      steps: 1
      direction: null
      squash: 0.02
    last_action:
      of: action
      chain: null
      minus: null
      through: null
      since: null
      steps: 1
      direction: null
      squash: null
    to_seen:
      of: image
      chain: null
      minus: eef_pos
      through: null
      since: null
      steps: 1
      direction: null
      squash: null
    near_seen:
      of: to_seen
      chain: null
      minus: null
      through: null
      since: null
      steps: 1
      direction: null
      squash: 0.025
    disagreement:
      of: image
      chain: null
      minus: cube_pos
      through: null
      since: null
      steps: 1
      direction: null
      squash: null
  camera:
    name: frontview
    size: 16
    every: 2
    shuffled: false
    vision:
      convolutions:
      - - 8
        - 4
        - 4
      - - 4
        - 3
        - 1
      colour_gain: 64.0
      hidden: 4
      outputs: null
      locate: true
      end_to_end: false
      learning_rate: 0.01
      epochs: 2
      batch_size: 32
      recolouring: 0.25
noise:
  offset:
    _target_: rlframe.env.noise.Offset
    reading: null
    axes: y
    distribution: uniform
    size: 0.05
  occlusion:
    _target_: rlframe.env.image_noise.Occlusion
    size: 0.25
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
    hand_height:
      _target_: rlframe.env.noise.Offset
      reading: eef_pos
      axes: z
      size: 0.005
  reward: {}
  randomize:
    gain:
    - 0.6
    - 1.3
evaluation:
  episodes: 100
  training_engine_episodes: 2
  validation_episodes: 1
  validate_every: 100000
  objective: success
  referee: null
  videos: false
  epilogue: null
checkpoints:
  every_seconds: 30.0
  keep: 1
action:
  bins: null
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
