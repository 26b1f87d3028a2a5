# Without pregrasp the lift never succeeds, so the noise would never grow.
defaults:
  - /curriculum/pregrasp@_here_
