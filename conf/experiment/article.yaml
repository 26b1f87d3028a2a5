# @package _global_
# The set-up of Upadhyaya's article: a script grasps, then PPO lifts from a camera and the noisy position.
defaults:
  - override /task: noisy_lift
  - override /algo: ppo
  - override /observation: camera
  - override /noise: y_uniform_0.05
  - override /reward: article
  - override /curriculum: none
  - override /algo/optimiser: adam
  - _self_

steps: 200_000
task:
  _target_: rlframe.tasks.noisy_lift.article.ArticleLift
  seconds: 50.0  # the script's 650 steps, and 350 more
  placement: 0.03
reward:
  success: {_target_: rlframe.env.reward.success}
observation:
  features:
    to_cube: null
    near_cube: null
    hand_motion: null
    finger_motion: null
    cube_moved: null
    last_action: null
    to_seen: null
    near_seen: null
    disagreement: null
  camera:
    every: 1
    vision: {outputs: 32, locate: false, end_to_end: true}
training:
  task: {force_stop: null, cut_short_share: 0.0}
  noise: {actuator_gain: null, hand_height: null}
  default_randomize: {gain: null}
algo:  # the article's values, and Stable-Baselines3's defaults for the rest
  worlds: 4
  repeat: 1
  rollout_steps: 512
  sequence_steps: 1
  minibatches: 32
  epochs: 10
  learning_rate: 1.0e-4
  final_learning_rate: 1.0e-4
  gamma: 0.99
  lmbda: 0.95
  entropy_weight: 0.0
  error_weight: 0.0
  reward_scale: null
  initial_std: 1.0
  action_exponent: 1.0
  max_grad_norm: 0.5
  critic_sees_truth: false
  core: null
  buffer: {storage: {max_size: 2048}}
evaluation:
  episodes: 10
  training_engine_episodes: 200
  validation_episodes: 10
  epilogue: rlframe.tasks.noisy_lift.article_results:results
