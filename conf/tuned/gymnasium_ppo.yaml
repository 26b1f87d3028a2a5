# @package _global_
steps: 100_000
algo:
  worlds: 64
  rollout_steps: 32
  epochs: 4
  minibatches: 4
  learning_rate: 1.0e-2
  lmbda: 0.95
  initial_std: 1.0
  entropy_weight: 0.005
  error_weight: 0.0
  core: null
  encoder: {out_features: 64}
  head: {num_cells: [64]}
  critic: {num_cells: [64, 64]}
