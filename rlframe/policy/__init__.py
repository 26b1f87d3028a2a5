"""Everything between the readings and the action."""
