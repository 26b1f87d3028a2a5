"""Reports over run folders, as HTML and in W&B."""
