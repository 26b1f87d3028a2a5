"""`python -m rlframe evaluate RUN [episodes=N] [engine=NAME] [overrides] [out=FILE.json]`"""

from rlframe.commands.arguments import Arguments
from rlframe.config.build import build_rules, on_referee
from rlframe.config.compose import hydra_session, recompose
from rlframe.config.schema import Episodes
from rlframe.config.validation import validate
from rlframe.files import write_json
from rlframe.training.run_folder import RunFolder


def main(arguments: Arguments) -> None:
    folder = RunFolder(arguments.take_path("evaluate RUN"))
    config = folder.config()
    episodes = validate(
        arguments.take("episodes") or config.evaluation.episodes, Episodes, "episodes"
    )
    out = arguments.take_output()
    arguments.refuse_the_rest(
        "evaluate",
        ("episodes", "out"),
        ("engine", "noise", "observation", "randomize", "reward", "task"),
    )
    chosen = [
        word.removeprefix("engine=") for word in arguments.words if word.startswith("engine=")
    ]
    if chosen in ([], [(config.evaluation.referee or {}).get("name")]):
        config = on_referee(config)
    with hydra_session(arguments.config_dirs) as session:
        config = recompose(session, config, arguments.words)
    build_rules(config)

    from rlframe.evaluation.episodes import score
    from rlframe.evaluation.summary import describe, summarise
    from rlframe.policy.file import load_actor
    from rlframe.threads import one_torch_thread

    with one_torch_thread():
        table = score(config, load_actor(folder.path), config.engine, episodes)
    summary = summarise(table, config.engine["name"])
    print(describe(summary))
    if out:
        write_json(out, summary)
