# Later entries win, and the command line wins over all. A task comes after the groups whose
# default it replaces.
defaults:
  - _self_
  - engine: cpu
  - observation: null
  - noise: none
  - reward: null
  - curriculum: none
  - algo: ppo
  - task: noisy_lift
  - optional tuned: ${task}_${algo}
  - experiment: null
  - ablation: null

seed: 0
steps: 1_000_000  # control steps of the simulator, repeats of an action included

noise: {}
curriculum: {}

# Values of task, noise and reward that differ while training. Evaluation never sees them.
training:
  task: {}
  noise: {}
  reward: {}

evaluation:
  referee: null  # the engine that gives the reported figure, if not the training engine
  episodes: 100  # on the referee
  training_engine_episodes: 500
  validate_every: 200_000  # steps
  validation_episodes: 64

checkpoints:
  every_seconds: 30
  keep: 2

hydra:
  run:
    dir: outputs/${now:%Y-%m-%d_%H-%M-%S}_${task.name}_${algo.name}_${random_tag:}
