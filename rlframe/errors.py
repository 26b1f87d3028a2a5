"""Errors that reach the user as one message, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """Something the user can put right. The message names the cause and the way out."""


def unknown(what: str, name: str, valid: Iterable[str]) -> UserError:
    """The error for a name that is not among the valid ones."""
    choices = sorted(valid)
    nearest = get_close_matches(name, choices, n=1)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    listing = f" Choose from: {', '.join(choices)}." if 0 < len(choices) <= 20 else ""
    return UserError(f"Unknown {what} '{name}'.{hint}{listing}")
