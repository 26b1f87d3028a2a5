"""Mass, friction and servo gains, changed alike in every scene. Size is each scene's own to apply."""

from torch import Tensor

from rlframe.devices import constant
from rlframe.env.conditions import Conditions
from rlframe.sim.scene import Changes, Scene


def randomised(scene: Scene, changes: Changes, conditions: Conditions) -> Changes:
    """The scene's own changes to its model, with the episodes' factors applied."""
    model, changes = scene.model, dict(changes)

    def scale(name: str, array: str, row: int | None) -> None:
        if getattr(conditions.randomize, name):
            nominal = getattr(model, array)[slice(None) if row is None else row]
            usual = constant(nominal.tolist()).view(1, *nominal.shape)
            values: Tensor = changes.get((array, row), usual)
            changes[array, row] = (
                conditions.factor(name).view(-1, *[1] * (values.ndim - 1)) * values
            )

    for body in scene.loads:
        scale("mass", "body_mass", model.body(body).id)
        scale("mass", "body_inertia", model.body(body).id)
    scale("friction", "geom_friction", None)
    scale("gain", "actuator_gainprm", None)
    scale("gain", "actuator_biasprm", None)
    return changes
