# @package _global_
steps: 0
algo:
  script:
    _target_: rlframe.tasks.noisy_lift.script.ScriptedPick
    _partial_: true
