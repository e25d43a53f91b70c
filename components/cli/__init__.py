"""The command line. Each command is the `command` of one module here, imported only when it is called."""

import atexit
import gc
import sys
import warnings
from importlib import import_module

import click

from reachlab.components.cli.terminal import remark, showing_progress
from reachlab.models.errors import InputError

COMMANDS = (
    "serve",
    "presets",
    "run",
    "reach",
    "figure",
    "talk",
    "schedule",
    "sweep",
    "cohort",
    "data",
    "summary",
    "fit",
    "plan",
    "design",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="reachlab")
@click.pass_context
def reachlab(context: click.Context) -> None:
    """Build a motor-learning experiment, and see what each model predicts.

    With no command, opens the workbench in your browser. STUDY is a file or a preset's name.
    """
    if context.invoked_subcommand is None:
        context.invoke(import_module(f"{__name__}.serve").command)
    elif context.invoked_subcommand != "serve":
        context.with_resource(showing_progress(context.invoked_subcommand))


def main(arguments: list[str] | None = None) -> None:
    """A user's mistake exits with 2 and one sentence."""
    if arguments is None:  # looking for garbage, as libraries load and at the end, is a third of a short command
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: remark(f"reachlab: warning: {message}")
            reachlab.main(arguments, "reachlab", standalone_mode=False)
    except (InputError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error
        click.echo(f"reachlab: {message}", err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
