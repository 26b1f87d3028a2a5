defaults:
  - noisy_lift
