from pathlib import Path

import click

from reachlab.components.chrome.talk import api
from reachlab.components.cli.options import output_option, study_argument
from reachlab.components.cli.output import output_to
from reachlab.components.cli.terminal import progress_bar
from reachlab.components.runtime.session import Session
from reachlab.models.study.study import Study

_EPILOG = """An output that ends in .html opens in any browser, offline, with playback, hover and the sliders at hand.
One that ends in .pdf has a slide for each scene. A study without scenes is a talk of one."""


@click.command("talk", epilog=_EPILOG)
@study_argument
@output_option
def command(study: Study, output: Path | None) -> None:
    """Write the scenes as one file, for people with nothing installed."""
    out = output_to(output, api.SUFFIXES)
    with progress_bar("talk") as report:
        content = api.content_of(Session.of(study), out.ending or ".html", report=report)
    out.write(content)
