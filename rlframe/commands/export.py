"""`python -m rlframe export RUN [out=FILE.onnx]`"""

from rlframe.commands.arguments import Arguments
from rlframe.errors import UserError
from rlframe.files import write_atomically
from rlframe.training.run_folder import RunFolder


def main(arguments: Arguments) -> None:
    folder = RunFolder(arguments.take_path("export RUN"))
    config = folder.config()
    out = arguments.take_output() or folder.path / "policy.onnx"
    arguments.refuse_the_rest("export", ("out",))
    if out.suffix != ".onnx":
        raise UserError(f"out={out} must end in .onnx.")

    from rlframe.config.validation import find_target
    from rlframe.policy.file import load_actor
    from rlframe.policy.onnx import to_onnx

    task = find_target(config.task, "task")  # also imports a script that lies beside it
    write_atomically(out, to_onnx(load_actor(folder.path), getattr(task, "units", {})))
    print(f"ONNX policy: {out}")
