"""`python -m rlframe play RUN [episodes=N] [camera=NAME] [size=N] [overrides] [out=FILE.mp4]`"""

import os
import sys
from typing import Annotated

from pydantic import Field

from rlframe.commands.arguments import Arguments
from rlframe.config.build import build_rules
from rlframe.config.compose import hydra_session, recompose
from rlframe.config.validation import validate
from rlframe.errors import UserError
from rlframe.training.run_folder import RunFolder

Count = Annotated[int, Field(ge=1, le=100)]
Pixels = Annotated[int, Field(ge=128, le=1024, multiple_of=2)]


def main(arguments: Arguments) -> None:
    folder = RunFolder(arguments.take_path("play RUN"))
    config = folder.config()
    episodes = validate(arguments.take("episodes") or 3, Count, "episodes")
    size = validate(arguments.take("size") or 384, Pixels, "size")
    camera, out = arguments.take("camera"), arguments.take_output()
    arguments.refuse_the_rest(
        "play", ("episodes", "camera", "size", "out"), ("noise", "observation", "randomize", "task")
    )
    if out and out.suffix not in (".mp4", ".gif"):
        raise UserError(f"out={out} must end in .mp4 or .gif.")
    with hydra_session(arguments.config_dirs) as session:
        rules = build_rules(recompose(session, config, arguments.words))

    from rlframe.evaluation.video import record, watch, write_video
    from rlframe.policy.file import load_actor
    from rlframe.threads import one_torch_thread

    with one_torch_thread():
        clips = record(rules, load_actor(folder.path), range(episodes))
    print(
        f"{sum(clip.success for clip in clips)} of {episodes} episodes succeed on cpu.", flush=True
    )
    # On macOS the viewer needs a Python of its own, mjpython.
    if not out and sys.platform == "linux" and os.environ.get("DISPLAY"):
        watch(clips, camera)
        return
    out = out or folder.path / "play.mp4"
    write_video(clips, out, camera, size)
    print(f"Video: {out}")
