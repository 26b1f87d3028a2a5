"""Composing, checking and building an experiment's config."""
