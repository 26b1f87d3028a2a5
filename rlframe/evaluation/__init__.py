"""Scoring policies on held-out episodes."""
