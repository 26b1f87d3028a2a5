"""Tasks, noise, rewards and curricula over a batch of worlds."""
