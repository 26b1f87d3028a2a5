# One Slurm job array.
launcher: slurm
