"""Makes an environment by its id, or says what is missing. Imports no torch: workers run it."""

import io
import warnings
from contextlib import redirect_stderr, suppress
from importlib import import_module
from typing import Any

import gymnasium

from rlframe.errors import UserError, unknown

_ROBOTICS = ("Fetch", "Hand", "Adroit", "PointMaze", "AntMaze", "FrankaKitchen")


def make(name: str, max_steps: int | None, kwargs: dict[str, Any]) -> gymnasium.Env[Any, Any]:
    if name not in gymnasium.registry:
        with suppress(ImportError), redirect_stderr(io.StringIO()):  # it prints release notes
            import_module("gymnasium_robotics")
    try:
        with warnings.catch_warnings(action="ignore"):  # or each world would repeat them
            return gymnasium.make(name, max_steps, disable_env_checker=True, **kwargs)
    except gymnasium.error.NameNotFound:
        if name.startswith(_ROBOTICS) and "FetchReach-v4" not in gymnasium.registry:
            raise UserError(
                f"task.id={name} needs another package. Run: pip install gymnasium-robotics"
            ) from None
        raise UserError(
            f"{unknown('task.id', name, gymnasium.registry)} "
            "For an environment from another package, write task.id=MODULE:ID."
        ) from None
    except (gymnasium.error.Error, ImportError, TypeError, ValueError, KeyError) as error:
        reason = " ".join(str(error).split())
        raise UserError(f"task.id={name} cannot be made: {reason}") from None
