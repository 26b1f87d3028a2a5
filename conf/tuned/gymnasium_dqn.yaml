# @package _global_
steps: 50_000
algo:
  worlds: 32
  updates: 10
  history: 0
  n_step: 5
  learning_rate: 6.0e-3
  final_epsilon: 0.3  # a policy that never slips has nothing to tell safe from nearly lost
  encoder: {out_features: 64}
  head: {num_cells: [64]}
  critic: {num_cells: [64, 64]}
