import gc
import logging
import os
import signal
import socket
import sys
import threading
import warnings
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import click

from reachlab.models.errors import InputError, RunawayWarning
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
def command(study: str | None, port: int | None, no_browser: bool) -> None:
    """Serve the workbench on this machine, starting from STUDY."""
    PatientKernel.expect(steps=0)
    start = load(study) if study else None
    listener = _listen([*USUAL_PORTS, 0] if port is None else [port])
    address = f"http://{HOST}:{listener.getsockname()[1]}/"
    if not no_browser:  # it starts while Dash loads, and its first request waits on the socket
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    import waitress

    from reachlab.components.runtime.early_start import started_early

    app = ThreadPoolExecutor(1).submit(_build, start)
    click.echo(f"reachlab is at {address} (Ctrl+C stops it)", err=True)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the workers of a fit end with the server
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    warnings.simplefilter("ignore", RunawayWarning)  # the page says so itself
    try:
        waitress.serve(started_early(app), sockets=[listener], threads=8)
    finally:
        from reachlab.components.runtime import jobs

        jobs.stop_all()


def _listen(ports: list[int]) -> socket.socket:
    for port in ports:
        try:
            return socket.create_server((HOST, port))
        except OSError as error:
            cause = os.strerror(error.errno or 0).lower()
    raise InputError(f"port {ports[0]} cannot be used ({cause}); choose another with --port")


def _build(start: Study | None) -> "Flask":
    from reachlab.app import create_app

    server = create_app(start).server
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
