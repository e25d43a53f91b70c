import gc
import logging
import os
import socket
import threading
import traceback
import warnings
import webbrowser
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from reachlab.models.errors import InputError, MissingInputWarning, RunawayWarning
from reachlab.models.kernels import PatientKernel
from reachlab.models.presets.loading import load
from reachlab.models.study.study import Study

if TYPE_CHECKING:
    from flask import Flask

HOST = "127.0.0.1"
# A browser keeps autosaves for one address, so the same few ports are tried first every time.
USUAL_PORTS = range(8642, 8652)


@click.command("serve")
@click.argument("study", required=False)
@click.option("--port", type=click.IntRange(0, 65535), help=f"By default {USUAL_PORTS[0]}, or another that is free.")
@click.option("--no-browser", is_flag=True, help="Print the address, and open nothing.")
def serve_command(study: str | None, port: int | None, no_browser: bool) -> None:
    """Serve the workbench on this machine, starting from STUDY."""
    PatientKernel.expect(steps=0)
    start = load(study) if study else None
    listener = _listen([*USUAL_PORTS, 0] if port is None else [port])
    address = f"http://{HOST}:{listener.getsockname()[1]}/"
    if not no_browser:  # it starts while Dash loads, and its first request waits on the socket
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with suppress(KeyboardInterrupt, SystemExit):  # to be stopped is how a server ends well
        _serve(listener, address, start)


def _serve(listener: socket.socket, address: str, start: Study | None) -> None:
    """Answers the browser from another thread, while this one builds the app and then waits to be stopped."""
    import waitress

    from reachlab.components.runtime.early_start import started_early

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    for kind in (RunawayWarning, MissingInputWarning):  # the page says so itself
        warnings.simplefilter("ignore", kind)
    app, how = Future["Flask"](), {"sockets": [listener], "threads": 8}
    (server := threading.Thread(target=waitress.serve, args=[started_early(app)], kwargs=how, daemon=True)).start()
    click.echo(f"reachlab is at {address} (Ctrl+C stops it)", err=True)
    built = _build(start)

    from reachlab.components.runtime import jobs

    try:
        app.set_result(built)
        while server.is_alive():
            server.join(0.5)  # Windows delivers Ctrl+C only between waits
    finally:
        jobs.stop_all()


def _listen(ports: list[int]) -> socket.socket:
    for port in ports:
        try:
            return socket.create_server((HOST, port))
        except OSError as error:
            cause = os.strerror(error.errno or 0).lower()
    raise InputError(f"port {ports[0]} cannot be used ({cause}); choose another with --port")


def _build(start: Study | None) -> "Flask":
    try:
        from reachlab.app import create_app

        server = create_app(start).server
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__}: {error} (line {place.lineno} of {place.filename})"
        raise InputError(f"the app cannot be built, and has stopped: {cause}") from error
    _compile_after_first_plot(server)
    return server


def _compile_after_first_plot(server: "Flask") -> None:
    """The first plot is drawn as Python, sooner than numba could start. It starts while the browser paints that."""
    from flask import Response, request

    from reachlab.models.trials.compiling import prepare_usual

    answered = threading.Event()

    @server.after_request
    def notice(response: Response) -> Response:
        if request.method == "POST":
            response.call_on_close(answered.set)
        return response

    def prepare() -> None:
        answered.wait()
        prepare_usual()
        gc.freeze()  # so that garbage collection skips the libraries' objects, and cannot stall a drag

    threading.Thread(target=prepare, daemon=True).start()
