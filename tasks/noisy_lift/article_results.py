"""How `experiment=article` ends: with the table and diagnostics that the article ends with."""

from dataclasses import replace

from pandas import DataFrame

from rlframe.config.build import build_rules
from rlframe.config.schema import Observation
from rlframe.evaluation.episodes import score
from rlframe.evaluation.summary import describe, summarise
from rlframe.policy.actor import script_for
from rlframe.report.cells import readable
from rlframe.report.tables import episode_rows
from rlframe.training.metrics import read_table
from rlframe.training.run_folder import RunFolder

# Our column, and the article's own figure.
_DIAGNOSTICS = {
    "explained variance": ("algo/explained_variance", 0.687),
    "approximate KL": ("algo/kl_approx", 0.276),
    "clip fraction": ("algo/clip_fraction", 0.608),
    "value loss": ("algo/loss_critic", 0.0518),
    "learning rate": ("algo/learning_rate", 1e-4),
    "mean return": ("validation/return", 11.1),
}


def results(folder: RunFolder) -> str:
    config, episodes = folder.config(), read_table(folder.episodes)
    engine = episodes["engine"].iloc[-1]
    table = readable(DataFrame(episode_rows(episodes[episodes["engine"] == engine])))
    last = read_table(folder.metrics).iloc[-1]
    diagnostics = DataFrame(
        [(name, last.get(column), theirs) for name, (column, theirs) in _DIAGNOSTICS.items()],
        columns=["at the last update", "this run", "the article"],
    )
    blind = replace(config, observation=Observation(["cube_pos"]))
    count = config.evaluation.training_engine_episodes
    alone = score(blind, script_for(build_rules(blind)), config.engine, count)
    return "\n\n".join(
        [
            f"The first test episodes on {engine}:\n{table.to_string(index=False)}",
            readable(diagnostics).to_string(index=False),
            f"The script followed by zero actions, on {describe(summarise(alone, config.engine['name']))}\n",
        ]
    )
