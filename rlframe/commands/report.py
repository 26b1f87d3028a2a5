"""`python -m rlframe report RUN_OR_SWEEP... [out=FILE.html] [wandb=true] [share=true]`"""

from pathlib import Path

from rlframe.commands.arguments import Arguments
from rlframe.config.validation import validate
from rlframe.errors import UserError
from rlframe.training.run_folder import find_runs


def main(arguments: Arguments) -> None:
    paths = arguments.take_paths("report RUN_OR_SWEEP...")
    to_wandb, share = (
        validate(arguments.take(key) or False, bool, key) for key in ("wandb", "share")
    )
    folders = find_runs(paths)
    out = arguments.take_output() or (paths[0] if len(paths) == 1 else Path()) / "report.html"
    arguments.refuse_the_rest("report", ("out", "wandb", "share"))
    if out.suffix not in (".html", ".htm"):
        raise UserError(f"out={out} must end in .html.")
    if share and not to_wandb:
        raise UserError("share=true makes a public W&B link, so it needs wandb=true.")

    from rlframe.report.contents import contents
    from rlframe.report.page import write_page
    from rlframe.report.paper import write_paper_files
    from rlframe.report.study import load_study

    study = load_study(folders)
    every_section = contents(study)
    sections = [section for section in every_section if section.applies]
    title = f"rlframe report: {', '.join(path.resolve().name for path in paths[:3])}" + ", …" * (
        len(paths) > 3
    )
    paper = out.with_name(f"{out.stem}_files")
    write_page(title, sections, out)
    write_paper_files(study, every_section, paper)
    print(f"Report: {out}\nFigures, tables and every episode: {paper}", flush=True)
    if to_wandb:
        from rlframe.report.wandb_report import publish

        still = [section for section in sections if not section.videos]  # each W&B run has its own
        print(f"W&B report: {publish(title, study, still, paths, share)}")
