"""The blocks of a W&B report that rlframe wrote, and replacing them without losing the user's.

A block of ours carries its section's name and, if it is text, a checksum. Text whose checksum no
longer fits has been edited by the user, and is theirs from then on.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import Any

from rlframe.report.cells import readable
from rlframe.report.contents import Section

Block = dict[str, Any]  # as in a report's JSON spec
GRID_PREFIX = "rlframe "  # of a panel grid's run set
_MARK = re.compile(r"\s*\[//\]: # \(rlframe (\w+) (\w+)\)\s*")  # a Markdown comment
_MOST_ROWS = 100


def markdown(section: Section) -> str:
    lines = [f"## {section.title}", "", section.note]
    if section.table is not None and section.table.empty:
        lines += ["", "None."]
    elif section.table is not None:
        table = readable(section.table.head(_MOST_ROWS))
        header, *rows = (
            f"| {' | '.join(map(_escape, row))} |" for row in (table.columns, *table.to_numpy())
        )
        lines += ["", header, "|" + " --- |" * len(table.columns), *rows]
        if len(section.table) > _MOST_ROWS:
            lines += [
                "",
                f"The first {_MOST_ROWS} of {len(section.table)} rows; the HTML report has all.",
            ]
    text = "\n".join(lines)
    return f"[//]: # (rlframe {section.name} {_checksum(text)})\n\n{text}"


def merge(existing: Sequence[Block], ours: Mapping[str, Block]) -> list[Block]:
    """Our blocks, each where its predecessor stood. Everything of the user's stays where it is."""
    unplaced, merged = dict(ours), []
    for block in existing:
        name, users_part = _examine(block)
        if users_part:
            merged.append(users_part)
        if name in unplaced:
            fresh = unplaced.pop(name)
            merged.append(_with_new_runs(block, fresh) if block["type"] == "panel-grid" else fresh)
    return [*merged, *unplaced.values()]


def _examine(block: Block) -> tuple[str | None, Block | None]:
    """The name under which we wrote this block, and what must be kept of it."""
    if block.get("type") == "panel-grid":
        names = [run_set.get("name", "") for run_set in block["metadata"].get("runSets", [])]
        if names and names[0].startswith(GRID_PREFIX):
            return names[0], None
    elif block.get("type") == "markdown-block" and (mark := _MARK.search(block["content"])):
        text = _MARK.sub("\n\n", block["content"]).strip()
        return mark[1], None if _checksum(text) == mark[2] else block | {"content": text}
    return None, block


def _with_new_runs(grid: Block, fresh: Block) -> Block:
    """The user may have added panels or run sets, so only our run set is renewed."""
    run_sets = [fresh["metadata"]["runSets"][0], *grid["metadata"]["runSets"][1:]]
    return grid | {"metadata": grid["metadata"] | {"runSets": run_sets}}


def _checksum(text: str) -> str:
    return hashlib.sha256(text.strip().encode()).hexdigest()[:8]


def _escape(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$~&])", r"\\\1", " ".join(text.split()))
