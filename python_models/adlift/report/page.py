"""The HTML report: one file, with no script and nothing to fetch."""

from collections.abc import Sequence

import jinja2

from adlift import __version__
from adlift.report import canvas, charts, studies, wording
from adlift.report.studies import Study

LIMITS = {
    "open_studies": 6,
    "balance_rows": 12,
    "distributions": 4,
    "segment_values": 12,
    "items": 12,
    "runs": 60,
}
"""How much of a large result is unfolded or drawn. Tables beside the charts hold the rest."""


def render(shown: Sequence[Study], title: str) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("adlift.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(charts=charts, say=wording, limits=LIMITS, colours=canvas.COLOURS)
    environment.filters.update(grouped=studies.grouped, ordered=studies.ordered)
    environment.tests.update(believed=studies.is_believed)
    page = environment.get_template("page.html")
    return page.render(studies=shown, title=title, version=__version__)
