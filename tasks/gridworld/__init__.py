"""Cross a grid from one corner to the other."""
