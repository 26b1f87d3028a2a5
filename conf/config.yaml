# Later entries win, and the command line wins over all. A task comes after the groups whose
# default it replaces.
defaults:
  - _self_
  - engine: cpu
  - logger: wandb
  - cluster: auto
  - optional sight: none  # not a file: observation=camera sets it, which picks tuned/camera/
  - observation: all
  - action: continuous
  - noise: none
  - reward: null
  - curriculum: none
  - safety: none
  - randomize: none
  - optional family: noisy_lift  # not a file: it picks a task's own reward/shaped/ and the like
  - algo: ppo
  - task: noisy_lift
  - optional tuned: ${task}_${algo}
  - optional tuned/engine: ${engine}_${task}_${algo}
  - optional tuned/camera: ${engine}_${sight}_${task}_${algo}
  - experiment: null
  - ablation: null
  - override hydra/launcher: rlframe

seed: 0
steps: 1_000_000  # control steps of the simulator, repeats of an action included

noise: {}
curriculum: {}

# Values of task, noise, reward and randomize that differ while training. Evaluation never sees them.
training:
  task: {}
  noise: {}
  reward: {}
  randomize: {}
  default_randomize: {}  # where neither this nor the top-level randomize gives a range

evaluation:
  referee: null  # the engine that gives the reported figure, if not the training engine
  episodes: 100  # on the referee
  training_engine_episodes: 500
  validate_every: 100_000  # steps
  validation_episodes: 64
  videos: true  # of a success and a failure, where this machine can draw
  epilogue: null  # a function that gives the last words on a finished run
  objective: success  # or return: what a hyperparameter search maximises, on validation episodes

checkpoints:
  every_seconds: 30
  keep: 2

# Where a sweep runs. A site's profile, cluster/NAME.yaml, sets any of these. They are never saved
# with a run.
cluster:
  launcher: slurm  # or local, or auto
  wait: true  # false submits and exits
  clusters: []  # several Slurm clusters, over which the jobs are dealt
  partition: null
  account: null
  cpus: 4  # a job
  gpus: 0  # a job; with engine=gpu, at least one
  memory_gb: 6
  minutes: 60  # a job that reaches the limit saves and requeues itself
  warning_seconds: 45  # how long before the limit it is told
  max_requeues: 20  # at the time limit
  setup: []  # shell lines that run before the job
  sbatch: {}  # any other sbatch option, as in {qos: high}

hydra:
  sweep:
    dir: outputs/${now:%Y-%m-%d_%H-%M-%S}_sweep_${random_tag:}
  run:
    dir: outputs/${now:%Y-%m-%d_%H-%M-%S}_${task.name}_${algo.name}_${random_tag:}
