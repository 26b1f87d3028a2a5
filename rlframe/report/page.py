"""The report as one HTML file that needs no network and runs no script."""

import base64
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from rlframe.files import write_atomically
from rlframe.report.cells import readable
from rlframe.report.contents import Section
from rlframe.report.figures import render


def write_page(title: str, sections: Sequence[Section], out: Path) -> None:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
    )
    templates.filters["readable"] = readable
    templates.filters["svg_base64"] = lambda figure: base64.b64encode(
        render(figure, "svg")
    ).decode()
    templates.filters["file_base64"] = lambda file: base64.b64encode(file.read_bytes()).decode()
    write_atomically(
        out, templates.get_template("page.html.jinja").render(title=title, sections=sections)
    )
