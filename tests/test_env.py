import pytest
import torch
from helpers import QUICK, config_of, worlds_of
from torchrl.envs.utils import check_env_specs

from rlframe.config.build import build_algorithm, build_rules, while_training
from rlframe.config.schema import enabled
from rlframe.env.curriculum import Curriculum
from rlframe.env.torchrl_env import TorchRLEnv
from rlframe.policy.file import load_actor


def attached(worlds, *overrides):
    algorithm = build_algorithm(config_of(*QUICK, "algo.worlds=8", *overrides), worlds.rules)
    algorithm.attach(TorchRLEnv(worlds, algorithm.repeat, algorithm.actor.memory_size))
    return algorithm


def test_the_env_meets_torchrls_contract():
    with worlds_of("task.seconds=0.2") as worlds:
        env = TorchRLEnv(worlds, repeat=2, memory_size=3)
        check_env_specs(env)
        rollout = env.rollout(5, break_when_any_done=False)
    assert rollout["is_init"][0, :, 0].tolist() == [True, False, True, False, True]
    assert rollout["next", "truncated"][0, :, 0].tolist() == [False, True, False, True, False]


def test_readings_and_actions_are_the_same_when_the_cube_moves_and_the_offset_cancels_it(trained):
    actor, shift = load_actor(trained), torch.tensor([0, 1 / 32, 0])
    with worlds_of() as here, worlds_of() as moved:
        moved.engine._state[:, 1 + moved.engine.scene._cube_qpos.start + 1] += shift[1].item()
        moved.noise_memory["offset"] -= shift[1]
        memories = [torch.zeros(8, actor.memory_size)] * 2
        for _ in range(4):  # well before the hand can touch anything
            (action, first), (other, second) = (
                actor(here.readings, memories[0]),
                actor(moved.readings, memories[1]),
            )
            memories = [first, second]
            assert torch.allclose(action, other, atol=1e-4)
            here.step(action), moved.step(action)
            assert torch.allclose(moved.state.cube_pos - here.state.cube_pos, shift, atol=1e-5)
            assert all(
                torch.allclose(here.readings[name], moved.readings[name], atol=1e-5)
                for name in here.readings
            )


def test_the_training_policy_never_reads_the_truth(monkeypatch):
    def actions():
        torch.manual_seed(0)
        with worlds_of() as worlds:
            return next(attached(worlds).batches())["action"]

    honest, observe = actions(), TorchRLEnv.observe

    def poisoned(self, **more):
        observation = observe(self, **more)
        return observation.update(
            {name: observation[name] * torch.nan for name in ("truth", "reading_error")}
        )

    monkeypatch.setattr(TorchRLEnv, "observe", poisoned)
    assert torch.equal(actions(), honest)


@pytest.mark.parametrize("ending", ["truncated", "terminated"])
def test_ppo_bootstraps_at_the_time_limit_but_not_at_a_true_ending(ending):
    how = "task.seconds=0.3" if ending == "truncated" else "+task.force_stop=0.01"
    with worlds_of(how) as worlds:
        ppo = attached(worlds)
        batch = next(ppo.batches())
    ppo._add_targets(batch)
    after, ended = batch["next"], batch["next", ending]
    assert ended.any() and torch.equal(ended, after["done"])
    expected = after["reward"] + ppo.gamma * after["state_value"] * (ending == "truncated")
    assert torch.allclose(batch["value_target"][ended], expected[ended], atol=1e-6)
    # The value is of the episode's own last state, not of the next one's first.
    last, following = after["readings", "cube_pos"][:, :-1], batch["readings", "cube_pos"][:, 1:]
    assert torch.equal((last != following).any(dim=2, keepdim=True), ended[:, :-1])


@pytest.mark.parametrize("core", [[], ["algo.core=null"]])
def test_an_update_replays_exactly_what_the_policy_did_across_episode_ends(core):
    with worlds_of("task.seconds=0.4") as worlds:
        ppo = attached(worlds, *core)
        for parameter in ppo.actor.head.parameters():
            parameter.data.normal_()
        batches = ppo.batches()
        batch = [next(batches), next(batches)][1]
    batch["inputs"].requires_grad_(True)
    replayed = ppo._policy.as_policy().get_dist(batch.copy()).log_prob(batch["sample"])
    assert torch.allclose(replayed, batch["sample_log_prob"], atol=1e-3)
    replayed[:, 1].sum().backward()
    assert bool(batch["inputs"].grad[:, 0].any()) == (not core)  # memory carries gradients back


def test_a_world_that_ends_during_a_repeated_action_stays_as_it_ended():
    with worlds_of("task.seconds=0.15") as held, worlds_of("task.seconds=0.15") as single:
        action = torch.full((8, 4), 0.5)
        outcome, rewards = (
            held.step(action, repeat=5),
            [single.step(action).reward for _ in range(3)],
        )
        assert outcome.truncated.all() and torch.allclose(outcome.reward, sum(rewards))
        assert torch.equal(held.readings.eef_pos, single.readings.eef_pos)


def curriculum_of(*overrides):
    config = config_of(*overrides)
    rules = build_rules(while_training(config))
    return Curriculum(enabled(config.curriculum), rules), rules, build_rules(config)


def test_the_noise_curriculum_grows_only_while_the_policy_succeeds():
    curriculum, training, evaluation = curriculum_of("curriculum=noise")
    sizes = []
    for progress, success in [(0.1, False), (0.2, True), (0.3, False), (0.9, True)]:
        curriculum.advance(progress, torch.tensor([success]))
        sizes.append(training.noise["offset"].size)
        assert evaluation.noise["offset"].size == 0.05
    assert sizes == pytest.approx([0, 0.02, 0.02, 0.05])


def test_a_curriculum_can_move_on_steps_and_never_reaches_evaluation():
    curriculum, training, evaluation = curriculum_of("curriculum.pregrasp.signal=steps")
    shares = [training.task.pregrasp_share]
    for progress in (0.1, 0.5):
        curriculum.advance(progress, torch.tensor([]))
        shares.append(training.task.pregrasp_share)
    assert shares == pytest.approx([0.5, 0.25, 0])
    task = evaluation.task
    assert (task.pregrasp_share, task.cut_short_share, task.force_stop) == (0, 0, None)
    assert list(evaluation.noise) == ["offset"]
