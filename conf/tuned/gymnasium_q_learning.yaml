# @package _global_
steps: 500_000
algo:
  gamma: 0.99
  final_alpha: 0.01  # or chance in the environment would keep the table moving
  epsilon: 0.2
