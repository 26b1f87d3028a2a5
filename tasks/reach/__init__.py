"""Bring the Panda's hand to a target, by its seven joints."""
