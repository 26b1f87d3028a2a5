hindsight: true
n_step: 1
buffer:
  _target_: rlframe.algos.hindsight.HindsightBuffer
  her_ratio: 0.8
  strategy: future
