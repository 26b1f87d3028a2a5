# Slurm where there is one, otherwise this machine.
launcher: auto
