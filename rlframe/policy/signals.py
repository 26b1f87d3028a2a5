"""The sizes of derived features. Imports no torch, so that a mistake in one is reported at once."""

from collections.abc import Mapping

from rlframe.config.schema import Feature
from rlframe.errors import UserError, unknown


def signal_sizes(given: Mapping[str, int], derived: Mapping[str, Feature]) -> dict[str, int]:
    """The sizes of the given signals and of the features. Raises UserError for one that cannot be."""
    sizes = dict(given)
    for name, feature in derived.items():
        key = f"observation.features.{name}"
        if name in given:
            raise UserError(f"{key} has the name of a reading. Rename it.")
        for signal in filter(None, (feature.of, feature.minus, feature.through)):
            if signal not in sizes:
                raise unknown(f"reading in {key}:", signal, sizes)
        if feature.chain and len(feature.chain) != sizes[feature.of]:
            raise UserError(f"{key}.chain needs one link for each value of {feature.of}.")
        size = 3 if feature.chain else sizes[feature.of]
        if feature.minus and sizes[feature.minus] != size:
            raise UserError(f"{key}: {feature.of} and {feature.minus} differ in size.")
        if feature.through:
            arm = derived.get(feature.through)
            if not (arm and arm.chain and size == 3):
                raise UserError(
                    f"{key}.through takes a vector of 3 through a feature with a chain."
                )
            size = len(arm.chain)
        sizes[name] = size * (feature.steps if feature.since else 1)
    return sizes
