# @package _global_
steps: 400_000
algo:
  worlds: 64
  action_scale: 0.14
  history: 4
  n_step: 3
  gamma: 0.95
  reward_scale: 0.2
  target_entropy: -0.5
  loss: {alpha_init: 0.05}
