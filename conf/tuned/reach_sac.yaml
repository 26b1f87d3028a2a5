# @package _global_
steps: 200_000
algo:
  worlds: 32
  rollout_steps: 15
  gamma: 0.95
  history: 0
  action_exponent: 2.0
  tau: 0.05
  loss: {alpha_init: 0.05}
