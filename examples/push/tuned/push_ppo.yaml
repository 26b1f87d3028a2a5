# @package _global_
steps: 400_000
algo: {gamma: 0.95, lmbda: 0.9}
