"""The HTML report: one file, with no script and nothing to fetch."""

import re
from collections.abc import Sequence
from functools import cache

import jinja2
from joblib import Parallel, cpu_count, delayed
from markupsafe import Markup

from adlift import __version__
from adlift.arms import ALL
from adlift.report import advice, canvas, charts, decisions, studies, wording
from adlift.report.studies import Study

LIMITS = {
    "open_studies": 6,
    "open_arms": 8,
    "pictured_placements": 10,
    "contrasts": 10,
    "balance_rows": 12,
    "distributions": 4,
    "segment_values": 12,
    "click_items": 12,
    "runs": 60,
}
"""How much of a large result is unfolded or drawn. Tables beside the charts hold the rest."""


def render(shown: Sequence[Study], title: str) -> str:
    is_small = len(shown) <= LIMITS["open_studies"]
    # Drawing takes nearly all the time, and starting processes pays only for many studies.
    evidence = Parallel(n_jobs=1 if len(shown) <= 12 else min(8, cpu_count()))(
        delayed(_evidence)(study, position, is_small) for position, study in enumerate(shown, 1)
    )
    page = _templates().get_template("page.html")
    return canvas.with_distinct_ids(
        page.render(studies=shown, evidence=evidence, title=title, version=__version__)
    )


def _evidence(study: Study, position: int, is_open: bool) -> Markup:
    template = _templates().get_template("evidence.html")
    return Markup(template.render(study=study, position=position, is_open=is_open))


def _breakable(name: str) -> Markup:
    """Lets a long name wrap after its punctuation, so that a narrow column splits no word."""
    pieces = re.findall(r"[^\s_/.:-]{1,20}[\s_/.:-]*|[\s_/.:-]+", name)
    return Markup("<wbr>" if len(name) > 14 else "").join(pieces)


def _with_whole_names(sentence: str) -> Markup:
    """Keeps each quoted name on one line, where it fits."""
    pieces = re.split("(“[^”]*”[.,]?)", sentence)
    whole = Markup('<span class="unbroken">{}</span>')
    return Markup().join(
        whole.format(piece) if place % 2 else piece for place, piece in enumerate(pieces)
    )


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("adlift.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(charts=charts, say=wording, limits=LIMITS, colours=canvas.COLOURS)
    environment.globals.update(advice=advice, decisions=decisions, ALL=ALL)
    environment.filters.update(
        grouped=studies.grouped,
        ordered=studies.ordered,
        name=_breakable,
        whole_names=_with_whole_names,
    )
    environment.tests.update(believed=studies.is_believed)
    return environment
