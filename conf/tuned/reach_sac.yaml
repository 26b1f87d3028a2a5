# @package _global_
steps: 250_000
algo:
  worlds: 64
  rollout_steps: 15
  updates: 24
  history: 0
  gamma: 0.88
  action_exponent: 3.0
  reward_scale: 1.0
  loss: {alpha_init: 0.01}
