"""Applies a chain of noise terms to named signals."""

from collections.abc import Mapping

from torch import Tensor

from rlframe.config.schema import axis_indices
from rlframe.devices import constant
from rlframe.env.draws import Draws
from rlframe.env.noise import NoiseTerm
from rlframe.env.state import State


def corrupt(
    terms: Mapping[str, NoiseTerm],
    signals: Mapping[str, Tensor],
    memory: Mapping[str, Tensor] | None,
    draws: Draws,
) -> tuple[State, State]:
    """Runs, in order, the terms that act on one of `signals`. No memory means a new episode.

    Returns the corrupted signals and those terms' new memory.
    """
    signals, remembered = State(signals), State()
    for name, term in terms.items():
        if term.reading is None or term.reading not in signals:
            continue
        signal, own_draws = signals[term.reading], draws[name]
        axes = None if term.axes is None else constant(axis_indices(term.axes, signal.shape[1]))
        value = signal if axes is None else signal.index_select(1, axes)
        before = term.begin(value, own_draws["begin"]) if memory is None else memory[name]
        value, remembered[name] = term.corrupt(value, before, own_draws)
        signals[term.reading] = value if axes is None else signal.index_copy(1, axes, value)
    return signals, remembered
