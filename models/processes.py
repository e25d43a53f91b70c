"""Other Python processes that work for this one, and end with it."""

import atexit
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence

_ORPHAN_SECONDS = 0.2
"""How often a worker looks whether its parent is still there."""


def run_python(
    arguments: Sequence[str], given: bytes, seconds: float | None = None, environment: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Runs Python with these arguments and `given` as its input, and gives its status and output.

    It is killed after `seconds`, with `TimeoutExpired`, and also when this process ends, whichever thread started it.
    """
    command, pipe = [sys.executable, "-P", *arguments], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment) as child:
        atexit.register(child.kill)
        try:
            output, errors = child.communicate(given, seconds)
        finally:
            child.kill()
            atexit.unregister(child.kill)
    return subprocess.CompletedProcess(command, child.returncode, output, errors)


def work_for(parent: int) -> None:
    """Makes this process a worker of a pool. It ends when its parent does, even one that was killed."""

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(_ORPHAN_SECONDS)
        os._exit(1)

    # Ctrl+C reaches every process of a terminal, and each would print a traceback. The parent stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # on Windows the parent may be a launcher, and an orphan keeps its parent's id
        threading.Thread(target=end_with_parent, daemon=True).start()
