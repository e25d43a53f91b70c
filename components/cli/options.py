"""What several commands take, and how they all write."""

from pathlib import Path

import click

from reachlab.models.errors import InputError
from reachlab.models.presets.loading import load

study_argument = click.argument("study", callback=lambda _context, _parameter, source: load(source))
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write here, not to standard output.",
)


def emit(content: str | bytes, output: Path | None) -> None:
    data = content.encode() if isinstance(content, str) else content
    if output is None or str(output) == "-":
        click.echo(data, nl=False)
        return
    try:
        output.write_bytes(data)
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror}") from None
