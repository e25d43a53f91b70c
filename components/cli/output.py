"""Where a command's result goes: to standard output, or to a file in the format that its ending names.

A command calls `output_to` before it starts to work, and a method of the `Output` when it has finished.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reachlab.components.cli.terminal import LINE
from reachlab.components.export.spreadsheet import TABLE_ENDINGS, table_content, table_pieces
from reachlab.models.errors import InputError
from reachlab.models.outputs import PLAIN, Destination, byte_order_mark, json_text
from reachlab.models.study.embedding import SUFFIXES as PICTURES

if TYPE_CHECKING:
    import pandas as pd

    from reachlab.components.figures.report import Report

TABLE = (*TABLE_ENDINGS, *PLAIN)
TABLE_OR_FIGURE = (*TABLE_ENDINGS, *PICTURES, *PLAIN)
JSON = (".json", *PLAIN)
REPORT = (".json", *TABLE_OR_FIGURE)

TABLE_HELP = "The output may end in .csv, .tsv or .xlsx."
FIGURE_HELP = f"{TABLE_HELP} With .pdf, .svg or .png it gets the figure in place of the table."
_INPUTS = "reachlab.inputs"


@dataclass(frozen=True)
class Output:
    destination: Destination | None
    """None is standard output."""
    as_json: bool = False

    @property
    def ending(self) -> str:
        return self.destination.ending if self.destination else ""

    def write(self, content: str | bytes) -> None:
        if self.destination:
            self.destination.write(content)
            return
        try:  # as bytes, so that it is UTF-8 whatever the console's encoding
            with LINE.cleared():
                click.echo(content.encode() if isinstance(content, str) else content, nl=False)
        except BrokenPipeError:  # as under `| head`; click ends quietly
            raise
        except OSError as error:
            raise InputError(f"standard output cannot be written: {error.strerror}") from None

    def write_table(self, parts: Iterable["pd.DataFrame"], rows: int, plain_ascii: bool) -> None:
        """Write a table that may be too large to hold, a part at a time."""
        pieces = table_pieces(parts, self.ending, rows)
        if self.destination:
            self.destination.write_pieces(chain([byte_order_mark(self.destination.path.name, plain_ascii)], pieces))
            return
        for piece in pieces:
            self.write(piece)

    def deliver(self, report: "Report") -> None:
        """Write whichever form the ending asks for. Where it names no format: the text, or else the table as CSV."""
        if report.document and (self.as_json or self.ending == ".json"):
            self.write(json_text(report.document()))
        elif self.ending in PICTURES:
            from reachlab.components.chrome.figure_files import content_of

            self.write(content_of(report.figure(), self.ending))
        elif report.text and self.ending in PLAIN:
            self.write(report.text())
        elif report.table:
            self.write(table_content(report.table(), self.ending))


def output_to(path: Path | None, endings: Sequence[str], *, as_json: bool = False, remakes: bool = False) -> Output:
    """The output at `path`, checked now. It may be an input only if that is a figure which the command `remakes`."""
    if path is None or str(path) == "-":
        return Output(None, as_json)
    inputs = () if remakes and path.suffix.lower() in PICTURES else click.get_current_context().meta.get(_INPUTS, ())
    return Output(Destination.checked(path, JSON if as_json else endings, inputs), as_json)


def note_inputs(paths: Iterable[Path]) -> None:
    """Record files that the running command reads, so that `output_to` refuses them."""
    click.get_current_context().meta.setdefault(_INPUTS, []).extend(paths)
