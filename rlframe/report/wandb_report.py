"""Publishes a report in W&B. It stays private unless the user asks for a link."""

import hashlib
import json
import secrets
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rlframe.errors import UserError
from rlframe.files import read_mapping, write_json
from rlframe.loggers.wandb import UPLOADED
from rlframe.loggers.wandb_mirror import import_wandb, logged_in, mirror, start_run
from rlframe.report import wandb_blocks
from rlframe.report.contents import Section
from rlframe.report.figures import curve_names, render
from rlframe.report.study import Run, Study
from rlframe.training.progress import Progress

wandb = import_wandb()

import wandb_workspaces.reports.v2 as wr  # noqa: E402
from wandb_workspaces._graphql import execute_graphql  # noqa: E402
from wandb_workspaces.reports.v2 import gql  # noqa: E402

_REMEMBERED = "wandb_reports.json"  # in the first folder named: which report covers which folders
_PUBLIC_ACCESS = ("USER_READ", "USER_WRITE")  # W&B's Public and Open projects
_PROJECT_ACCESS = """query ProjectAccess($project: String!, $entity: String!) {
    project(name: $project, entityName: $entity) { access }
}"""


def publish(
    title: str, study: Study, sections: Sequence[Section], paths: Sequence[Path], share: bool
) -> str:
    """Returns the report's URL."""
    if not logged_in():
        raise UserError("wandb=true needs a W&B login, and no WANDB_MODE=offline. Run: wandb login")
    try:
        return _publish(title, study, sections, sorted(path.resolve() for path in paths), share)
    except (wandb.Error, TimeoutError) as error:
        raise UserError(
            f"W&B did not take the report: {error}. The HTML report is complete."
        ) from error


def _publish(
    title: str, study: Study, sections: Sequence[Section], paths: list[Path], share: bool
) -> str:
    api = wandb.Api()
    entity, project = _project(study, api)
    memory = paths[0] / _REMEMBERED
    remembered = read_mapping(memory) if memory.exists() else {}
    covered = [entity, project, *map(str, paths[1:])]
    key = hashlib.sha256(json.dumps(covered).encode()).hexdigest()[:12]
    known = remembered.get(key, {"figures": secrets.token_hex(6)})
    view = (
        execute_graphql(api, gql.view_report, {"reportId": known["id"]})["view"]
        if "id" in known
        else None
    )
    report = wr.Report(project, entity, title[:128])
    report.id = view["id"] if view else ""
    if not share:
        _refuse_if_public(api, report)

    _upload_runs(study.runs, entity, project)
    _upload_figures(sections, entity, project, known["figures"])
    ours = _blocks(study, sections, entity, project, known["figures"])
    if view is None:
        report.save()
        write_json(memory, remembered | {key: known | {"id": report.id}})
        view = execute_graphql(api, gql.view_report, {"reportId": report.id})["view"]
    # On the raw spec: a round trip through wandb-workspaces drops formatting that it does not know.
    spec = json.loads(view["spec"])
    spec["blocks"] = wandb_blocks.merge(spec["blocks"], ours)
    kept = {name: view[name] for name in ("id", "name", "displayName", "description")}
    place = {"entityName": entity, "projectName": project, "type": "runs"}
    execute_graphql(api, gql.upsert_view, kept | place | {"spec": json.dumps(spec)})
    report.title = "report"  # W&B finds a report by its id, and a title may not be fit for a URL
    return str(report.enable_share_link() if share else report.url)


def _project(study: Study, api: Any) -> tuple[str, str]:
    settings = next((run.config.logger for run in study.runs if "project" in run.config.logger), {})
    chosen = {name: settings.get(name) or api.settings.get(name) for name in ("entity", "project")}
    return chosen["entity"] or api.default_entity, chosen["project"] or "rlframe"


def _refuse_if_public(api: Any, report: Any) -> None:
    place = {"project": report.project, "entity": report.entity}
    project = execute_graphql(api, _PROJECT_ACCESS, place)["project"] or {}
    if project.get("access") in _PUBLIC_ACCESS:
        raise UserError(
            f"The W&B project {report.project} is public. Add share=true to publish there."
        )
    if report.id and report.get_share_url():
        raise UserError(
            "This report has a public link, so it was left as it is. Add share=true to change it."
        )


def _upload_runs(runs: Sequence[Run], entity: str, project: str) -> None:
    """From the run folders, which hold all that an offline copy does. A live run uploads itself."""
    behind = []
    for run in runs:
        marker, wanted = (
            run.folder.path / UPLOADED,
            {"entity": entity, "project": project, "status": run.result["status"]},
        )
        if not run.status.alive and not (
            marker.exists() and wanted.items() <= read_mapping(marker).items()
        ):
            behind.append(run)
    with Progress("Syncing to W&B", len(behind), "runs") as progress:
        for done, run in enumerate(behind, start=1):
            mirror(run.folder, "online", project, entity)
            progress.show(done)


def _upload_figures(sections: Sequence[Section], entity: str, project: str, run_id: str) -> None:
    """A report can show a picture only if a run holds it."""
    with tempfile.TemporaryDirectory() as folder:
        run = start_run(
            entity=entity,
            project=project,
            id=run_id,
            resume="allow",
            name="report figures",
            job_type="report",
            dir=folder,
        )
        pictures = {}
        for section in sections:
            if section.figure is not None:
                file = Path(folder, f"{section.name}.png")
                file.write_bytes(render(section.figure, "png"))
                pictures[section.name] = wandb.Image(str(file))
        run.log(pictures)
        run.finish()


def _blocks(
    study: Study, sections: Sequence[Section], entity: str, project: str, figures_run: str
) -> dict[str, wandb_blocks.Block]:
    def grid(
        name: str, run_ids: list[str], panels: list[Any], groupby: list[str]
    ) -> dict[str, Any]:
        name = wandb_blocks.GRID_PREFIX + name
        runs = wr.Runset(
            entity, project, name, filters=f"Metric('ID') in {run_ids!r}", groupby=groupby
        )
        return {name: wr.PanelGrid(runsets=[runs], panels=panels)}

    blocks = {}
    for section in sections:
        blocks[section.name] = wr.MarkdownBlock(wandb_blocks.markdown(section))
        if section.figure is not None:
            picture = wr.MediaBrowser(
                media_keys=[section.name], num_columns=1, layout=wr.Layout(w=24, h=12)
            )
            blocks |= grid(section.name, [figures_run], [picture], [])
    curves = [
        wr.LinePlot(x="env_steps", y=[metric], groupby_aggfunc="mean", groupby_rangefunc="minmax")
        for metric in curve_names(study.experiments)
    ]
    blocks |= grid("runs", [run.manifest["id"] for run in study.runs], curves, ["group"])
    return {
        name: json.loads(block._to_model().model_dump_json(by_alias=True, exclude_none=True))
        for name, block in blocks.items()
    }
