import json
import os
import shlex
import shutil
import subprocess

import numpy as np
import pandas
import pytest
import yaml
from helpers import config_of, rlframe, train
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu

from rlframe.evaluation.findings import findings
from rlframe.report.statistics import interquartile_mean, over_seeds, probability_of_improvement
from rlframe.training.run_folder import RunFolder

MARKUP = "<script>document.title='owned'</script> $x_$ & 100%"


def variant(source, folder, seed, rate=None, typed=(), **algo):
    """A copy of a run, as if it had been given another seed and settings and had scored `rate`."""
    run = shutil.copytree(source, folder)
    config, result, manifest = (
        yaml.safe_load((run / name).read_text())
        for name in ("config.yaml", "result.json", "run.json")
    )
    config["seed"] = seed
    config["algo"] |= algo
    manifest["arguments"] += [*typed, *(f"algo.{key}={value}" for key, value in algo.items())]
    if rate is None:
        result |= {
            "status": "failed",
            "error": f"=cmd() {MARKUP}",
            "evaluation": None,
            "evaluations": {},
        }
    else:
        result["evaluation"]["success_rate"] = rate
    (run / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    (run / "result.json").write_text(json.dumps(result))
    (run / "run.json").write_text(json.dumps(manifest))
    return run


@pytest.fixture(scope="module")
def report(tmp_path_factory, trained):
    study = tmp_path_factory.mktemp("study")
    for seed, rate in enumerate([0.1, 0.8, 0.9, 1.0]):
        variant(trained, study / f"a{seed}", seed, rate)
    variant(trained, study / "a4", 4)
    variant(trained, study / "again", 0, 0.1)
    for seed, rate in enumerate([0.5, 0.8]):
        variant(trained, study / "elsewhere" / f"b{seed}", seed, rate, epochs=3)
    other = variant(trained, study / "lone", 0, 0.3, typed=[f'algo.name="{MARKUP}"'], gamma=0.5)
    manifest = json.loads((other / "run.json").read_text())
    manifest["versions"][0]["code"]["rlframe"]["fingerprint"] = "other"
    (other / "run.json").write_text(json.dumps(manifest))
    (variant(trained, study / "torn", 9, 1.0) / "config.yaml").write_text("")
    assert rlframe("report", study, study / "a0", f"out={study / 'report.html'}") == 0
    return study


def table(study, name):
    return pandas.read_csv(study / "report_files" / f"{name}.csv")


def test_runs_are_grouped_by_config_and_each_seed_counts_once(report):
    results = table(report, "results").set_index("seeds finished")
    main = results.loc["4 of 5"]
    assert [main["mean %"], main["std %"], main["IQM %"]] == pytest.approx(
        [70, 40.825, 85], abs=0.01
    )
    assert results.loc["1 of 1", "mean interval"] == "one seed"
    assert "One seed gives no across-seed interval" in (report / "report.html").read_text()
    [comparison] = table(report, "comparisons")["probability %"]
    assert comparison == pytest.approx(100 * 5.5 / 8)
    assert list(table(report, "differences").columns) == ["config", "algo.epochs", "algo.gamma"]


def test_failed_damaged_and_mixed_runs_are_shown_as_such(report):
    assert table(report, "runs")["state"].value_counts().to_dict() == {
        "finished": 8,
        "failed": 1,
        "damaged": 1,
    }
    assert {"Mixed versions", "Runs are missing from the figures"} <= set(
        table(report, "findings")["finding"]
    )


def test_each_rows_command_gives_that_rows_config(report):
    row = table(report, "runs").set_index("run").loc["elsewhere/b1"]
    assert (
        config_of(*shlex.split(row["command"])[3:])
        == RunFolder(report / "elsewhere" / "b1").config()
    )


def test_paper_files_are_complete_and_users_text_stays_text(report):
    files = report / "report_files"
    assert (files / "learning_curves.pdf").read_bytes().startswith(b"%PDF") and (
        files / "learning_curves.svg"
    ).exists()
    episodes = table(report, "episodes")
    assert len(episodes) == 8 * 8 and (episodes["read/y"] - episodes["true/y"]).abs().max() <= 0.05
    assert r"\$x\_\$ \& 100\%" in (files / "results.tex").read_text()
    assert table(report, "runs").set_index("state").loc["failed", "note"].startswith("'=cmd()")


def test_the_page_opens_offline_in_a_browser(report, tmp_path):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --dump-dom"
    flags += " --no-sandbox" * (os.geteuid() == 0)
    no_network = "--host-resolver-rules=MAP * ~NOTFOUND"
    command = [
        chromium,
        *flags.split(),
        no_network,
        f"--user-data-dir={tmp_path}",
        (report / "report.html").as_uri(),
    ]
    page = subprocess.run(command, capture_output=True, text=True, timeout=100, check=True).stdout
    assert "<title>rlframe report" in page and "&lt;script&gt;" in page and "<script" not in page
    assert page.count("<img") == page.count(
        'src="data:image/svg+xml'
    ) == 1 and "http" not in page.replace("http-equiv", "")


def test_robustness_scores_runs_and_the_script_on_the_same_episodes(tmp_path, trained, scripted):
    shutil.copytree(trained, tmp_path / "noisy"), shutil.copytree(scripted, tmp_path / "script")
    train(tmp_path / "clean", "noise=none")
    assert rlframe("robustness", tmp_path, "sizes=0,0.05", "episodes=20") == 0
    assert (
        rlframe("robustness", tmp_path / "noisy", "sizes=[0]", "episodes=2", "engine=robosuite")
        == 0
    )
    assert rlframe("robustness", tmp_path, "sizes=-1") == 2
    assert rlframe("report", tmp_path) == 0
    points = (
        table(tmp_path, "robustness")
        .set_index(["config", "engine", "size"])["success %"]
        .sort_index()
    )
    own = json.loads((scripted / "result.json").read_text())["evaluation"]["success_rate"]
    assert points["script", "cpu", 0.05] == pytest.approx(100 * own)
    assert points["script", "cpu", 0] > 90 and points["script", "robosuite", 0] == 100
    matrix = table(tmp_path, "noise_matrix").query("engine == 'cpu'")
    assert matrix["trained at"].tolist() == [0, 0.05] and {"0 (%)", "0.05 (%)"} <= set(
        matrix.columns
    )
    assert (tmp_path / "report_files" / "robustness.pdf").exists()


scores = st.lists(st.integers(0, 10).map(lambda tenths: tenths / 10), min_size=2, max_size=8)


@given(scores, scores)
def test_the_probability_of_improvement_is_mann_whitneys(first, second):
    expected = mannwhitneyu(first, second, method="asymptotic").statistic / len(first) / len(second)
    assert probability_of_improvement(first, second) == pytest.approx(expected)


@given(scores)
def test_a_bootstrap_interval_lies_within_the_seeds_and_holds_the_estimate(seeds):
    for statistic in (np.mean, interquartile_mean):
        low, high = over_seeds(statistic, seeds)
        assert (
            min(seeds) - 1e-9 <= low <= statistic(seeds) + 1e-9
            and statistic(seeds) - 1e-9 <= high <= max(seeds) + 1e-9
        )


def found(cpu=495, robosuite=98, **changes):
    rising = np.linspace(0, 0.9, 50)
    healthy = {
        "env_steps": np.arange(1, 51) * 10_000,
        "train_successes": np.arange(50),
        "train/success": rising,
        "train/return": 100 * rising,
        "algo/kl_approx": 0.03,
        "algo/clip_fraction": 0.27,
        "algo/saturated_actions": 0.3,
    }
    scored = {
        engine: {
            "engine": engine,
            "successes": wins,
            "episodes": total,
            "success_rate": wins / total,
        }
        for engine, wins, total in (("cpu", cpu, 500), ("robosuite", robosuite, 100))
    }
    episodes = pandas.DataFrame(
        {
            "engine": "robosuite",
            "episode": [0, 1, 2, 3],
            "success": [0, 1, 0, 0],
            "return": [5, 90, 70, -1],
            "reward/hover": [5, 1, 60, -1],
            "reward/lift": [0, 89, 10, 0],
        }
    )
    result = {"evaluation": scored["robosuite"], "evaluations": scored}
    return [str(each) for each in findings(result, pandas.DataFrame(healthy | changes), episodes)]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"train_successes": 0}, "No success"),
        ({"train/success": 0.01}, "failed episodes: 2 (return 70, most from hover); 0 ("),
        ({"train/success": 0.01}, "3 (return -1, earned nothing and only avoided penalties"),
        ({"algo/kl_approx": 0.28}, "updates are too large"),
        ({"algo/clip_fraction": 0.61}, "updates are too large"),
        ({"algo/saturated_actions": 0.8}, "saturated"),
        ({"robosuite": 76}, "99% on cpu but 76% on robosuite"),
    ],
)
def test_each_pitfall_gives_its_own_finding(changes, message):
    [finding] = found(**changes)
    assert message in finding


def test_a_healthy_run_and_a_gap_within_chance_give_no_finding():
    assert found() == found(robosuite=96) == []
