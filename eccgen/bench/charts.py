"""The results as an SVG chart and as an HTML page. The geometry is decided here."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from eccgen.bench import tables
from eccgen.bench.build import SOURCES
from eccgen.bench.results import ECCGEN, Cell, Results
from eccgen.bench.workload import OPERATIONS

CHARACTER_WIDTH = 7  # An upper bound. All lengths are in pixels.
PANEL_WIDTH = 220
MAX_BAR_WIDTH = 90  # The rest of a panel is for the label.
ROW_HEIGHT = 22
HEADER_HEIGHT = 84
MARGIN = 16


def _sanitize_value(value: object) -> object:
    return (
        tables.replace_unprintable(value) if type(value) is str else value
    )  # Markup, a subclass, is trusted.


_TEMPLATES = Environment(
    loader=FileSystemLoader(SOURCES),
    autoescape=True,
    finalize=_sanitize_value,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["format_number"] = tables.format_number


@dataclass(frozen=True)
class Bar:
    x: float
    y: int
    width: float
    ratio: float
    peer: str


@dataclass(frozen=True)
class Chart:
    """A row for each curve and a panel for each operation. Bars start at 1x, on a logarithmic scale."""

    title: str
    note: str
    width: int
    height: int
    rows: list[tuple[int, str]]  # y and the curve.
    panels: list[tuple[str, float, float]]  # The operation, and x at 1x and at 2x.
    bars: list[Bar]


def _build_chart(results: Results, reference_label: str, select_peer: Callable[[Cell], str | None]) -> Chart:
    compared = [
        (row, OPERATIONS.index(operation), peer, cell.ratio(peer))
        for row, curve in enumerate(results.curves)
        for operation, cell in curve.cells.items()
        if (peer := select_peer(cell))
    ]
    octaves = [0, 2, *(math.log2(ratio) for *_, ratio in compared)]
    octave = MAX_BAR_WIDTH / (max(octaves) - min(octaves))
    left = 2 * MARGIN + CHARACTER_WIDTH * max(len(curve.name) for curve in results.curves)
    origins = [left + i * PANEL_WIDTH - min(octaves) * octave for i in range(len(OPERATIONS))]
    bars = []
    for row, panel, peer, ratio in compared:
        length = math.log2(ratio) * octave
        bars.append(
            Bar(origins[panel] + min(length, 0), HEADER_HEIGHT + row * ROW_HEIGHT, abs(length), ratio, peer)
        )
    backends = ", ".join(sorted({curve.backend for curve in results.curves}))
    return Chart(
        title=f"Speed of eccgen's code, as a multiple of {reference_label}",
        note=f"{results.cpu}; {results.compiler}; back end: {backends}. Logarithmic scale.",
        width=left + len(OPERATIONS) * PANEL_WIDTH,
        height=HEADER_HEIGHT + len(results.curves) * ROW_HEIGHT + MARGIN,
        rows=[(HEADER_HEIGHT + row * ROW_HEIGHT, curve.name) for row, curve in enumerate(results.curves)],
        panels=[(name, x, x + octave) for name, x in zip(OPERATIONS, origins, strict=True)],
        bars=bars,
    )


def _build_charts(results: Results) -> list[Chart]:
    """The first is the one that `svg` renders."""
    best = _build_chart(results, "the fastest peer's", attrgetter("best_peer"))
    baseline = _build_chart(results, "the system OpenSSL's", attrgetter("baseline"))
    return [best, baseline] if results.has_other_peers else [baseline]


def svg(results: Results) -> str:
    return _TEMPLATES.get_template("chart.svg.jinja").render(chart=_build_charts(results)[0])


def html(results: Results) -> str:
    return _TEMPLATES.get_template("page.html.jinja").render(
        charts=_build_charts(results),
        conditions=tables.describe_conditions(results),
        tables=[tables.build_batch_table(results), tables.build_size_table(results)],
        curves=results.curves,
        operations=OPERATIONS,
        ours=ECCGEN,
    )
