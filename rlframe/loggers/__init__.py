"""Mirrors of a run folder in other tools."""
