# @package _global_
steps: 500_000
algo:
  worlds: 128
  rollout_steps: 4
  repeat: 2
  warmup: 25_000
  scripted_warmup: true
  history: 3
  n_step: 3
  gamma: 0.92
  target_entropy: -0.5
  action_exponent: 2.0
  reward_scale: 0.2
  loss: {alpha_init: 0.05}
