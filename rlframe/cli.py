"""`python -m rlframe`: picks the command, and turns a UserError into one message."""

import shlex
import sys
from collections.abc import Sequence
from importlib import import_module

from rlframe.commands.arguments import parse, prepare_process
from rlframe.errors import UserError, unknown
from rlframe.training.stopping import Stopped

# Training needs no name.
_COMMANDS = ("evaluate", "resume", "status", "robustness", "report", "play", "export", "list")
_HELP = """\
rlframe trains robot policies that work when their sensors are wrong.

Train, then score in robosuite (about two minutes on two cores):
  python -m rlframe task=noisy_lift algo=ppo noise=y_uniform_0.05

Change anything with key=value:
  seed=1  steps=200000  hydra.run.dir=outputs/first
  noise=xy_gaussian_0.013               any <axes>_<uniform|gaussian>_<metres>
  'noise=[y_uniform_0.05,jitter,delay]' several kinds at once
  algo=scripted                         the hand-written baseline
  task=peg_in_hole algo=sac             another task or algorithm; `list` shows them all
  task=gymnasium task.id=CartPole-v1    any Gymnasium environment
  observation=camera                    learn from pictures
  engine=gpu                            thousands of worlds on an NVIDIA GPU

Sweep, on Slurm where there is one, otherwise on this machine's cores:
  python -m rlframe -m seed=0,1,2,3,4 [cluster=local|slurm|PROFILE] [cluster.wait=false]

Other commands, each after python -m rlframe:
  list                                  the tasks, algorithms, noises and other choices
  evaluate RUN [episodes=N] [engine=cpu] [noise=...] [out=FILE.json]
                                        score a trained policy again
  status SWEEP                          each job's state and progress
  resume RUN_OR_SWEEP [steps=N]         finish what was stopped, or train on
  robustness RUN_OR_SWEEP... [sizes=0,0.05,0.1] [episodes=N] [engine=robosuite] [vary=mass]
                                        score over a range of noise sizes, or of physics
  report RUN_OR_SWEEP... [out=FILE.html] [wandb=true] [share=true]
                                        curves, statistics and findings on one page
  play RUN [episodes=N] [camera=NAME] [out=FILE.mp4|FILE.gif]
                                        watch it, with the true and believed positions marked
  export RUN [out=FILE.onnx]            the whole controller, for onnxruntime

Options:
  --cfg              print the whole config, every key that can be changed, and exit
  --config-dir DIR   also look for configs and modules in DIR, as in DIR/noise/mine.yaml
  -h, --help         show this text

Use a trained policy from Python:
  policy = rlframe.load_policy("outputs/first"); action = policy(readings)
"""


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        if arguments.help:
            print(_HELP, end="")
            return 0
        prepare_process(arguments.config_dirs)
        command = "train"
        if arguments.words and "=" not in arguments.words[0] and arguments.words[0][:1] != "~":
            command = arguments.words.pop(0)
            if command not in _COMMANDS:
                raise unknown("command", command, _COMMANDS)
        import_module(f"rlframe.commands.{command}").main(arguments)
    except UserError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    except OSError as error:  # a full disk, a read-only folder
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except Stopped as stopped:
        again = f"python -m rlframe resume {shlex.quote(str(stopped.resumable))}"
        print(f"Saved and {stopped}. To carry on: {again}", file=sys.stderr)
        return stopped.exit_code
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    return 0
