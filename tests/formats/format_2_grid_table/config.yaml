seed: 0
steps: 576
task:
  _target_: rlframe.tasks.gridworld.task.Gridworld
  name: gridworld
  size: 3
  walls: []
  slip: 0.0
  step_reward: -0.04
  goal_reward: 1.0
  max_steps: 400
algo:
  collector:
    _target_: torchrl.collectors.Collector
    _partial_: true
    track_traj_ids: false
    use_buffers: false
    auto_register_policy_transforms: false
  _target_: rlframe.algos.tabular.QLearning
  name: double_q_learning
  worlds: 16
  rollout_steps: 12
  alpha: 0.5
  final_alpha: 0.5
  gamma: 0.9
  epsilon: 0.1
  double: true
engine:
  _target_: rlframe.sim.gymnasium.GymnasiumEngine
  name: gymnasium
  processes: null
logger:
  _target_: rlframe.loggers.logger.Logger
observation:
  readings: null
  features: {}
noise: {}
reward:
  own:
    _target_: rlframe.env.outside.own_reward
    weight: 1.0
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
  validate_every: 10000
  objective: success
  referee: null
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
