"""The options that shape an exported figure, for `figure` and for the commands whose results have figures."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from reachlab.components.chrome import figure_files
from reachlab.components.chrome.figure_files import ALL_SUFFIXES, render
from reachlab.components.cli.output import Output, output_to
from reachlab.components.figures.description import Figure
from reachlab.models.errors import InputError
from reachlab.models.study.export_view import SIZES, ExportView

if TYPE_CHECKING:
    from reachlab.models.data.analysis import AnalysisFile

Command = Callable[..., None]


def _by_name(option: str, metavar: str, help_text: str) -> Any:
    """An option such as --rename OLD=NEW, which may be repeated. Nothing after the = takes a saved choice back."""

    def gathered(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> Any:
        pairs = [text.rpartition("=") if option != "--rename" else text.partition("=") for text in given]
        if not metavar.startswith("[") and not all(name and equals for name, equals, _ in pairs):
            raise click.BadParameter(f"give {metavar}")
        return {name.strip(): value.strip() or None for name, _, value in pairs} or None

    return click.option(option, multiple=True, metavar=metavar, callback=gathered, help=help_text)


_PANEL_HELP = "Show only this panel; may be repeated. A results figure has them in the order given."
_OPTIONS = {
    "size": click.option("--size", type=click.Choice(list(SIZES), case_sensitive=False), help="85 mm, 174 mm or 16:9."),
    "width_mm": click.option("--width-mm", metavar="MM", help="The exact width."),
    "height_mm": click.option("--height-mm", metavar="MM", help="The exact height. By default what the content needs."),
    "font_pt": click.option("--font-pt", metavar="PT", help="The size of the text. By default it suits the width."),
    "dpi": click.option("--dpi", metavar="N", help="The resolution of a PNG, from 300."),
    "panels": click.option("--panel", "panels", multiple=True, metavar="NAME", help=_PANEL_HELP),
    "letters": click.option("--letters/--no-letters", default=None, help="Letter the panels."),
    "strip": click.option("--strip/--no-strip", default=None, help="Draw the sequences above the plots."),
    "greyscale": click.option("--greyscale/--colour", default=None, help="Tell lines apart without colour."),
    "group_order": click.option(
        "--group-order", multiple=True, metavar="GROUP", help="This one next; may be repeated."
    ),
    "rename": _by_name("--rename", "GROUP=NAME", "Print a group under another name; may be repeated."),
    "recolour": _by_name("--recolour", "GROUP=COLOUR", "Such as control=grey or clamp=#d55e00; may be repeated."),
    "upward": click.option("--upward/--no-upward", default=None, help="Reverse the axes on which adaptation falls."),
    "xlim": _by_name("--xlim", "[PANEL=]LOW:HIGH", "The limits of an x axis. Either may be left out."),
    "ylim": _by_name("--ylim", "[PANEL=]LOW:HIGH", "The limits of a y axis, as in error=-5:35; may be repeated."),
    "height_share": _by_name("--height-share", "PANEL=PERCENT", "A panel's share of the height; may be repeated."),
}


def figure_options(which: str) -> Callable[[Command], Command]:
    """Give a command --figure, with `which` as its help, and the rest. It receives those given as `figure`."""

    def decorated(command: Command) -> Command:
        @wraps(command)
        def gathered(**others: Any) -> None:
            given = {key: value for key in ("name", *_OPTIONS) if (value := others.pop(key)) not in (None, ())}
            # A mistake in these is told before any long work.
            figure_files.settings_with(ExportView(), **{k: v for k, v in given.items() if k not in ("name", "panels")})
            command(figure=given, **others)

        for option in reversed([click.option("--figure", "name", metavar="NAME", help=which), *_OPTIONS.values()]):
            gathered = option(gathered)
        return gathered

    return decorated


def figure_output(path: Any, as_json: bool) -> Output:
    """Where a result's figure goes. The ending chooses the picture, its numbers, its script or its caption."""
    if path is None or str(path) == "-" or as_json:
        raise InputError("a figure needs an output, as in -o figure.pdf; .csv gives its numbers and .txt its caption")
    return output_to(path, ALL_SUFFIXES)


def write_figure(figure: Figure, out: Output, saved: "AnalysisFile") -> None:
    """Writes a result's figure, and the analysis with the choices for it."""
    out.write(render(figure, out.ending))
    saved.write(figure.analysis)


def window_option(help_text: str) -> Callable[[Command], Command]:
    return click.option(
        "--window", "windows", multiple=True, metavar="NAME=FIRST:LAST", callback=_windows, help=help_text
    )


def _windows(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> Any:
    """A window without a name is called by its trials."""
    from reachlab.models.data.summaries.windows import window_of

    pairs = (text.rpartition("=") for text in given)
    return [window_of(name or span, span) for name, _, span in pairs] or None
