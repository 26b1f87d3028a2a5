# @package _global_
defaults:
  - cpu_camera_noisy_lift_ppo
  - _self_

steps: 2_500_000
algo:
  worlds: 2048
observation:
  camera:
    vision: {batch_size: 256}
evaluation:
  validate_every: 2_500_000
