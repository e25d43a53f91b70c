from pathlib import Path

import click

from reachlab.components.cli.options import output_option
from reachlab.components.cli.output import JSON, output_to
from reachlab.models.fields import one_of
from reachlab.models.outputs import PLAIN
from reachlab.models.presets import PRESETS
from reachlab.models.study.files import write


@click.command("presets")
@click.argument("name", required=False)
@output_option
def command(name: str | None, output: Path | None) -> None:
    """List the presets, or print one as a study file."""
    if name:
        output_to(output, JSON).write(write(PRESETS[one_of(name.lower(), PRESETS)].build()))
    else:
        width = max(map(len, PRESETS))
        lines = (f"{p.name:{width}}  {p.title}. {p.summary}\n" for p in PRESETS.values())
        output_to(output, PLAIN).write("".join(lines))
