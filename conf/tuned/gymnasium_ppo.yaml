# @package _global_
steps: 100_000
algo:
  worlds: 64
  rollout_steps: 16
  epochs: 4
  minibatches: 2
  learning_rate: 1.0e-2
  lmbda: 0.9
  entropy_weight: 0.0
  error_weight: 0.0
  core: null
  encoder: {out_features: 64}
  head: {num_cells: [64]}
  critic: {num_cells: [64, 64]}
