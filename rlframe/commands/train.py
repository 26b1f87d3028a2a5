"""`python -m rlframe [overrides]`"""

from dataclasses import asdict
from pathlib import Path

import yaml

from rlframe.commands.arguments import Arguments
from rlframe.config.build import check
from rlframe.config.compose import compose, hydra_session, typed
from rlframe.training.run_folder import RunFolder


def main(arguments: Arguments) -> None:
    # Hydra's grammar would refuse a folder name with an accent or a bracket.
    chosen = arguments.take("hydra.run.dir")
    with hydra_session(arguments.config_dirs) as session:
        composed = compose(session, arguments.words)
        config = typed(composed)
        if chosen:
            composed.hydra.run.dir = chosen
        folder = RunFolder(Path(composed.hydra.run.dir).expanduser())
    if arguments.show_config:
        print(yaml.safe_dump(asdict(config), sort_keys=False), end="")
        return
    folder.refuse_if_taken()
    check(config)
    folder.create(config, arguments.words)
    print(f"Run folder: {folder.path}", flush=True)

    from rlframe.training.run import run

    run(folder)
