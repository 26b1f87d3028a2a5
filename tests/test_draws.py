import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rlframe.env.draws import Draws

EPISODES = torch.arange(20_000)


def test_draws_follow_their_distributions():
    draws = Draws.of("train/0", EPISODES)
    assert stats.kstest(draws["a"].uniform(2).flatten(), stats.uniform(-1, 2).cdf).pvalue > 0.01
    assert stats.kstest(draws["b"].gaussian(2).flatten(), stats.norm.cdf).pvalue > 0.01


def test_purposes_steps_columns_and_neighbouring_episodes_are_uncorrelated():
    draws = Draws.of("train/0", EPISODES)
    one = torch.ones_like(EPISODES)
    others = [
        draws["a"],
        draws["b"],
        draws["a"]["b"],
        draws["b"]["a"],
        draws.at(one),
        draws.at(2 * one),
    ]
    others += [Draws.of("train/0", EPISODES + 1), Draws.of("train/1", EPISODES)]
    columns = torch.cat([each.uniform(2) for each in (draws, *others)], dim=1)
    assert (torch.corrcoef(columns.T) - torch.eye(columns.shape[1])).abs().max() < 0.03


def test_seeds_validation_and_test_share_no_episode():
    streams = ["train/0", "train/1", "train/2", "validation", "test"]
    keys = torch.cat([Draws.of(stream, EPISODES).keys for stream in streams])
    assert len(keys.unique()) == len(keys)


@given(st.lists(st.integers(0, 2**40), min_size=1, max_size=8))
def test_an_episode_does_not_depend_on_its_neighbours_in_the_batch(episodes):
    together = Draws.of("test", torch.tensor(episodes)).gaussian(3)
    alone = [Draws.of("test", torch.tensor([episode])).gaussian(3) for episode in episodes]
    assert torch.equal(together, torch.cat(alone))
    assert together.isfinite().all()
