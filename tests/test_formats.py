"""Run folders saved by each released format keep working. Never regenerate them: add a new one."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import rlframe, rows_in

from rlframe import load_policy


@pytest.mark.parametrize(
    "saved",
    sorted((Path(__file__).parent / "formats").glob("format_*")),
    ids=lambda path: path.name,
)
def test_a_released_run_folder_loads_scores_reports_and_trains_on(saved, tmp_path):
    run = shutil.copytree(saved, tmp_path / "run")
    recorded, policy = json.loads((run / "recorded_actions.json").read_text()), load_policy(run)
    for step in recorded:
        if "image" in step["readings"]:
            step["readings"]["image"] = np.array(step["readings"]["image"], np.uint8)
        assert np.allclose(policy(step["readings"]), step["action"], atol=1e-5)
    assert rlframe("evaluate", run, "episodes=2") == 0
    assert rlframe("report", run) == 0
    assert rlframe("resume", run, "steps=1152") == 0
    assert rows_in(run) == 6


def test_a_format_1_run_finds_the_success_term_where_it_is_now(tmp_path):
    run = shutil.copytree(Path(__file__).parent / "formats" / "format_1", tmp_path / "run")
    config = (run / "config.yaml").read_text()
    (run / "config.yaml").write_text(config.replace("rewards.aloft", "rewards.success"))
    assert "rewards.aloft" in config
    assert rlframe("evaluate", run, "episodes=2") == 0
