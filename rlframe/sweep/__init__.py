"""Many runs at once, on Slurm or on local cores."""
