"""The command line. A command's module is imported only when the command is called."""

import atexit
import gc
import os
import signal
import sys
import threading
import warnings
from importlib import import_module

import click

from reachlab.components.cli.terminal import remark, showing_progress
from reachlab.models.errors import InputError

COMMANDS = {
    "serve": "serve",
    "presets": "experiments",
    "run": "running",
    "reach": "running",
    "figure": "exporting",
    "talk": "exporting",
    "schedule": "experiments",
    "task": "running",
    "sweep": "exploring",
    "cohort": "exploring",
    "data": "reading",
    "summary": "analysing",
    "fit": "analysing",
    "plan": "planning",
    "design": "planning",
}
"""The module of each, where it is the function `<name>_command`."""
_CLEARING_UP_SECONDS = 10


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Options without a command are those of `serve`, as in `python app.py --port 8050`."""
        serving = args and args[0].partition("=")[0] in ("--port", "--no-browser")
        return super().parse_args(ctx, ["serve", *args] if serving else args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"{__name__}.{COMMANDS[cmd_name]}"), f"{cmd_name}_command")


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="reachlab")
@click.pass_context
def reachlab(context: click.Context) -> None:
    """Build a motor-learning experiment, and see what each model predicts.

    With no command, opens the workbench in your browser. STUDY is a file or a preset's name.
    """
    if context.invoked_subcommand is None:
        context.invoke(import_module(f"{__name__}.serve").serve_command)
    elif context.invoked_subcommand != "serve":
        context.with_resource(showing_progress(context.invoked_subcommand))


def main(arguments: list[str] | None = None) -> None:
    """A user's mistake exits with 2 and one sentence."""
    if arguments is None:  # looking for garbage, as libraries load and at the end, is a third of a short command
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        _exit_when_told()
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: remark(f"reachlab: warning: {message}")
            reachlab.main(arguments, "reachlab", standalone_mode=False)
    except (InputError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error
        click.echo(f"reachlab: {message}", err=True)
        sys.exit(2)
    except click.Abort as abort:
        if isinstance(abort.__cause__, EOFError):  # click takes it for Ctrl+D, but no command asks for input
            raise abort.__cause__ from None
        sys.exit(130)


def _exit_when_told() -> None:
    """SIGTERM and a closed terminal end a command as Ctrl+C does: its drafts, temporary files and workers go first."""

    def leave(number: int, _: object) -> None:
        # The exception is lost if it is raised inside a library's callback, and the command must end all the same.
        (last_resort := threading.Timer(_CLEARING_UP_SECONDS, os._exit, [128 + number])).daemon = True
        last_resort.start()
        sys.exit(128 + number)

    for each in signal.Signals:
        if each.name in ("SIGTERM", "SIGHUP") and signal.getsignal(each) == signal.SIG_DFL:  # nohup ignores one
            signal.signal(each, leave)
