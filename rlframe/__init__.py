"""Train robot policies that work when their sensors are wrong."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rlframe.policy.policy import Policy

__version__ = "0.2.0"
__all__ = ["load_policy"]

# A wheel holds conf/, tasks/ and algos/ inside this package; a checkout holds them beside it.
_checkout = Path(__file__).parent.parent
if (_checkout / "pyproject.toml").is_file() and (_checkout / "conf").is_dir():
    __path__.append(str(_checkout))


def load_policy(run: str | Path) -> Policy:
    """Load the policy of a run folder, or a policy file, for use in any control loop."""
    from rlframe.policy.file import load_actor  # torch takes seconds to import
    from rlframe.policy.policy import Policy

    return Policy(load_actor(Path(run)))
