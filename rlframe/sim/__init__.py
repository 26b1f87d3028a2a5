"""Physics engines, robots and their controllers."""
