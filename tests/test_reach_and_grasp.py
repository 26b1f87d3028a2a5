import numpy as np
import torch
from helpers import config_of, worlds_of

from rlframe.kinematics import end_position, frames, jacobian


def test_the_policys_own_kinematics_agree_with_the_simulators_hand():
    chain = config_of("task=reach").observation.features["hand"].chain
    with worlds_of("task=reach") as worlds:
        action = 2 * torch.rand(8, 7, generator=torch.Generator().manual_seed(0)) - 1
        for scale in [1] * 30 + [0] * 2:
            worlds.step(scale * action)
        state = worlds.state
    assert (end_position(frames(state.joint_pos, chain)) - state.eef_pos).norm(dim=1).max() < 1e-5
    angles, vector = state.joint_pos.clone().requires_grad_(), state.target_pos
    (end_position(frames(angles, chain)) * vector).sum().backward()
    pull = (vector[:, None] @ jacobian(frames(state.joint_pos, chain))[:, :3])[:, 0]
    assert torch.allclose(pull, angles.grad, atol=1e-5)


def test_a_joint_moves_by_its_delta_and_stops_at_its_limit():
    with worlds_of("task=reach", count=1) as worlds:
        angles = []
        for _ in range(40):
            worlds.step(torch.eye(7)[:1])
            angles.append(worlds.state.joint_pos[0, 0].item())
        limit = worlds.engine.scene.model.joint("joint1").range[1]
    assert np.allclose(np.diff(angles)[2:20], 0.1, atol=0.002) and abs(max(angles) - limit) < 0.02


def test_targets_fill_the_workspace_and_only_the_last_centimetre_counts():
    with worlds_of("task=reach", count=250) as worlds:
        task, state = worlds.rules.task, worlds.state
    low, high = state.target_pos.aminmax(dim=0)
    assert (low < torch.tensor([-0.6, -0.6, 0.1])).all() and (
        high > torch.tensor([0.6, 0.6, 1])
    ).all()
    for miss, counts in ((0.009, True), (0.011, False)):
        goal = state.eef_pos + torch.tensor([0, miss, 0])
        assert (task.succeeded(task.with_goal(state, goal)) == counts).all()


def test_the_block_is_lifted_across_its_width_and_never_end_to_end():
    with worlds_of("task=grasp_orientation", count=96) as worlds:
        yaw, choice = worlds.state.object_yaw[:, 0], torch.arange(96) % 8
        assert worlds.step((choice / 3.5 - 1)[:, None]).terminated.all()
        lifted = worlds.state.success
    turn = torch.pi * (choice / 8 - 0.5) - yaw
    misaligned = turn.cos().abs().acos().rad2deg()
    assert lifted[misaligned < 20].all() and not lifted[misaligned > 50].any()
    assert (misaligned < 20).sum() > 10 and (misaligned > 50).sum() > 10
