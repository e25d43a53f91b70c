from pathlib import Path

import click

from reachlab.components.cli.options import emit, output_option
from reachlab.models.fields import one_of
from reachlab.models.presets import PRESETS
from reachlab.models.study.files import write


@click.command("presets")
@click.argument("name", required=False)
@output_option
def command(name: str | None, output: Path | None) -> None:
    """List the presets, or print one as a study file."""
    if name:
        emit(write(PRESETS[one_of(name.lower(), PRESETS)].build()), output)
    else:
        width = max(map(len, PRESETS))
        emit("".join(f"{p.name:{width}}  {p.title}. {p.summary}\n" for p in PRESETS.values()), output)
