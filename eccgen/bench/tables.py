"""The results as tables of text."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from eccgen.bench.results import Cell, Results
from eccgen.bench.workload import BATCH, OPERATIONS


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    alignments: str  # One of < and > for each column.
    rows: Sequence[Sequence[str]]

    def text(self) -> str:
        lines = [list(map(replace_unprintable, line)) for line in (self.header, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        formats = [f"{alignment}{width}" for alignment, width in zip(self.alignments, widths, strict=True)]
        return "\n".join(
            [self.title, *("  ".join(map(format, line, formats, strict=True)).rstrip() for line in lines)]
        )

    def markdown(self) -> str:
        rule = [{"<": "---", ">": "--:"}[alignment] for alignment in self.alignments]
        lines = [self.header, rule, *(map(_escape_markdown, row) for row in self.rows)]
        return "\n".join([f"{self.title}.\n", *(f"| {' | '.join(line)} |" for line in lines)])


def replace_unprintable(text: str) -> str:
    """No escape makes a control character, or half a surrogate pair, safe in a terminal or valid in XML."""
    return "".join(
        character if character.isprintable() else "\N{REPLACEMENT CHARACTER}" for character in text
    )


def _escape_markdown(text: str) -> str:
    """Text that Markdown does not read as markup."""
    return re.sub(r"[][\\|<>*_`~&$]", r"\\\g<0>", replace_unprintable(text))


def format_number(value: float) -> str:
    """Three significant digits, or all those before the point."""
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"


def _format_comparison(cell: Cell, peer: str | None) -> list[str]:
    return (
        [peer, format_number(cell.microseconds[peer]), f"{format_number(cell.ratio(peer))}x"]
        if peer
        else ["-"] * 3
    )


def build_time_table(results: Results) -> Table:
    cells = [(curve, *item) for curve in results.curves for item in curve.cells.items()]
    header = ["Curve", "Operation", "eccgen", "Baseline", "Time", "Ratio", "Best peer", "Time", "Ratio"]
    rows = [
        [
            curve.name,
            name,
            format_number(cell.ours),
            *_format_comparison(cell, cell.baseline),
            *_format_comparison(cell, cell.best_peer),
        ]
        for curve, name, cell in cells
    ]
    shown = slice(None if results.has_other_peers else -3)
    title = "Microseconds per operation; a ratio above 1 means that eccgen is faster"
    return Table(title, header[shown], "<<><>><>>"[shown], [row[shown] for row in rows])


def build_batch_table(results: Results) -> Table:
    cells = [(curve, *item) for curve in results.curves for item in curve.batches.items()]
    rows = [
        [
            curve.name,
            name,
            f"{cell.stack_bytes / 1024:.1f}",
            format_number(cell.ours),
            *_format_comparison(cell, cell.best_peer),
        ]
        for curve, name, cell in cells
    ]
    if ratios := [cell.ratio(cell.best_peer) for *_, cell in cells if cell.best_peer]:
        rows.append(["Geometric mean", *[""] * 5, f"{format_number(geometric_mean(ratios))}x"])
    header = ["Curve", "Batch", "Stack, KiB", "eccgen", "Peer", "Time", "Ratio"]
    shown = slice(None if ratios else -3)
    title = f"Microseconds per item, in batches of {BATCH}"
    return Table(title, header[shown], "<<>><>>"[shown], [row[shown] for row in rows])


def _drop_empty_tables(*tables: Table) -> list[Table]:
    return [table for table in tables if table.rows]


def build_size_table(results: Results) -> Table:
    header = ["Curve", "Scheme", "Back end", "Code", "Tables", *(f"Stack: {name}" for name in OPERATIONS)]
    rows = []
    for curve in results.curves:
        stacks = (cell.stack_bytes if (cell := curve.cells.get(name)) else None for name in OPERATIONS)
        amounts = (f"{n / 1024:.1f}" if n else "-" for n in (curve.code_bytes, curve.table_bytes, *stacks))
        rows.append([curve.name, curve.scheme, curve.backend, *amounts])
    return Table("Size of the generated library, in KiB", header, "<<<>>>>>>", rows)


def describe_conditions(results: Results) -> dict[str, str]:
    versions = (f"{name} {version}" for name, version in results.versions.items() if version)
    absent = [name for name, version in results.versions.items() if not version]
    return {
        "CPU": results.cpu,
        "Compiler": f"{results.compiler}, with {results.cflags}",
        "Run": f"eccgen bench {shlex.join(results.arguments)}, {results.rounds} rounds",
        "Versions": ", ".join(versions),
    } | ({"Not installed": ", ".join(absent)} if absent else {})


def text(results: Results) -> str:
    conditions = "\n".join(
        f"{label}: {replace_unprintable(value)}" for label, value in describe_conditions(results).items()
    )
    return "\n\n".join(
        [
            conditions,
            *map(
                Table.text,
                _drop_empty_tables(
                    build_size_table(results), build_time_table(results), build_batch_table(results)
                ),
            ),
        ]
    )


def markdown(results: Results) -> str:
    conditions = "\n".join(
        f"- {label}: {_escape_markdown(value)}" for label, value in describe_conditions(results).items()
    )
    return (
        "\n\n".join(
            [
                conditions,
                *map(
                    Table.markdown,
                    _drop_empty_tables(
                        build_time_table(results), build_batch_table(results), build_size_table(results)
                    ),
                ),
            ]
        )
        + "\n"
    )
