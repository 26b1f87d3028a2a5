"""Test episodes as films, with the located object's true and believed places marked."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import torch
from PIL import Image, ImageDraw
from torch.utils._pytree import tree_map

from rlframe.env.rules import Rules
from rlframe.env.task import RobotTask
from rlframe.env.worlds import Worlds
from rlframe.errors import UserError
from rlframe.evaluation.episodes import TEST, Table
from rlframe.files import written_atomically
from rlframe.policy.actor import Actor
from rlframe.sim.cpu import CpuEngine
from rlframe.sim.gl import gl_backend, show
from rlframe.sim.gl_renderer import GlRenderer
from rlframe.sim.looks import MARK_COLOURS, Looks
from rlframe.sim.scene import Pose, Scene
from rlframe.training.run_folder import RunFolder

_CANDIDATES = 4  # of each outcome; another engine's episode may end differently on this one
_PALETTE = "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none"


@dataclass
class Clip:
    episode: int
    success: bool
    scene: Scene
    poses: Pose  # one row a decision
    rate: float  # rows a second


@torch.no_grad()
def record(rules: Rules, actor: Actor, episodes: Sequence[int]) -> list[Clip]:
    """Plays these test episodes on the cpu engine."""
    task = rules.task
    if not isinstance(task, RobotTask):
        raise UserError(f"task={task.name} has no MuJoCo scene of its own to film.")
    actor.interface.check_against(rules)
    with CpuEngine(task, len(episodes)) as engine:
        worlds, everyone = Worlds(rules, engine, TEST), torch.arange(len(episodes))
        worlds.rewind(torch.tensor(episodes))
        worlds.reset()
        memory, frames = torch.zeros(worlds.count, actor.memory_size), []
        endings: dict[int, tuple[int, bool]] = {}
        while True:
            true = worlds.state[task.located]
            places = [
                task.place_of(true + error, worlds.state) for error in (0, worlds.reading_error())
            ]
            frames.append(vars(engine.pose(everyone, places)))
            if len(endings) == len(episodes):
                break
            action, memory = actor(worlds.seen, memory)
            done = worlds.step(action, actor.interface.repeat).done
            successes = worlds.episodes().get("success", torch.zeros_like(done))
            for world in done.nonzero()[:, 0].tolist():
                endings.setdefault(world, (len(frames) + 1, bool(successes[world])))
    rate, clips = task.hz / actor.interface.repeat, []
    for world, (length, success) in sorted(endings.items()):
        poses = tree_map(lambda *each, row=world: torch.stack(each)[:, row], *frames[:length])
        clips.append(Clip(episodes[world], success, engine.scene, Pose(**poses), rate))
    return clips


def write_video(clips: Sequence[Clip], out: Path, camera: str | None, size: int) -> None:
    """MP4 or GIF, as the name says."""
    import imageio_ffmpeg

    form = {"codec": "libx264", "quality": 6}
    if out.suffix == ".gif":
        form = {"codec": "gif", "pix_fmt_out": "pal8", "output_params": ["-vf", _PALETTE]}
    with (
        closing(GlRenderer(clips[0].scene, camera, size, workers=1)) as renderer,
        written_atomically(out) as partial,
        closing(
            imageio_ffmpeg.write_frames(
                str(partial.resolve()), (size, size), fps=clips[0].rate, macro_block_size=2, **form
            )
        ) as encoder,
    ):
        encoder.send(None)
        for clip in clips:
            for frame in _captioned(clip, renderer):
                encoder.send(frame.tobytes())


def watch(clips: Sequence[Clip], camera: str | None) -> None:
    """Repeats the clips in MuJoCo's viewer until its window is closed."""
    import mujoco.viewer

    looks = Looks(clips[0].scene, camera)
    data = mujoco.MjData(looks.model)
    panels = {"show_left_ui": False, "show_right_ui": False}
    with mujoco.viewer.launch_passive(looks.model, data, **panels) as viewer:
        viewer.cam.type, viewer.cam.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, looks.camera
        while True:
            for clip in clips:
                poses = looks.arrays(clip.poses)
                for frame in range(len(clip.poses.qpos)):
                    if not viewer.is_running():
                        return
                    with viewer.lock():
                        show(looks.model, data, frame, *poses)
                    viewer.sync()
                    time.sleep(1 / clip.rate)


def film_outcomes(rules: Rules, actor: Actor, table: Table, folder: RunFolder) -> None:
    """A success and a failure, where the run has them. Raises NoRenderer if it cannot draw."""
    gl_backend()
    outcomes = {"success": table["success"], "failure": ~table["success"]}
    episodes = [table["episode"][mask][:_CANDIDATES] for mask in outcomes.values()]
    clips = record(rules, actor, torch.cat(episodes).tolist())
    for name, file in folder.videos.items():
        file.unlink(missing_ok=True)
        if fitting := [clip for clip in clips if clip.success == (name == "success")]:
            write_video(fitting[:1], file, camera=None, size=256)


def _captioned(clip: Clip, renderer: GlRenderer) -> Iterator[Image.Image]:
    for index, picture in enumerate(renderer.render(clip.poses).numpy()):
        frame = Image.fromarray(picture)
        draw = ImageDraw.Draw(frame)
        outcome = "success" if clip.success else "failure"
        draw.rectangle((0, 0, frame.width, 16), fill="white")
        draw.text((4, 2), f"#{clip.episode} {outcome}  {index / clip.rate:.1f} s", fill="black")
        for label, right, colour in zip(("true", "believed"), (84, 52), MARK_COLOURS, strict=True):
            draw.text(
                (frame.width - right, 2), label, fill=tuple(int(200 * each) for each in colour[:3])
            )
        yield frame
