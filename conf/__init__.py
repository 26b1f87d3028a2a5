"""What an experiment is. YAML only."""
