import mujoco
import torch
from helpers import config_of, worlds_of

from rlframe.config.build import while_training
from rlframe.evaluation.episodes import play
from rlframe.policy.actor import script_for

BIN = "task=bin_picking"


def test_every_shape_rests_where_it_is_put_at_any_size():
    with worlds_of(BIN, "randomize.size=[0.7,1.1]", count=32) as worlds:
        start = worlds.state
        for _ in range(10):
            worlds.step(torch.zeros(32, 5))
        kinds = {
            mujoco.mjtGeom(model.geom("object").type[0]).name for model in worlds.engine._models
        }
        assert (worlds.state.object_pos - start.object_pos).abs().max() < 0.002
        assert worlds.state.height.abs().max() < 0.0025
    assert kinds == {f"mjGEOM_{kind}" for kind in ("BOX", "CYLINDER", "CAPSULE", "MESH")}


def test_test_shapes_and_sizes_are_held_out_from_training():
    config = config_of(BIN)
    tested, trained = config.task, while_training(config).task
    assert all(trained[name][1] <= tested[name][0] for name in ("half_width", "half_length"))
    assert trained["mesh_seed"] != tested["mesh_seed"]


def test_the_script_picks_but_cannot_take_a_box_by_its_ends():
    with worlds_of(BIN, count=16) as worlds:
        script, yaw = script_for(worlds.rules), worlds.state.object_yaw[:, 0]
        assert play(worlds, script, 16)["success"].sum() >= 15
    stuck = "+noise.stuck={_target_:rlframe.env.noise.Blank,reading:object_yaw}"
    with worlds_of(BIN, stuck, "task.shapes=[box]", count=16) as worlds:
        success = play(worlds, script, 16)["success"]
    assert (yaw.abs() > 1.4).any() and not success[yaw.abs() > 1.4].any()


def test_the_knock_drops_the_object_once():
    with worlds_of(BIN, "task.knock_out=1") as worlds:
        script, memory, heights = script_for(worlds.rules), torch.zeros(8, 1), []
        for _ in range(120):
            action, memory = script(worlds.readings, memory)
            worlds.step(action)
            heights.append(worlds.state.height)
        assert worlds.state.success.sum() >= 6
    heights = torch.stack(heights, dim=1)
    was_up = (heights > 0.04).cummax(dim=1).values
    assert (was_up & (heights < 0.005)).any(dim=1).all()
