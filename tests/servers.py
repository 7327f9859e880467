"""Real servers on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress

import pytest

from tests.helpers import ROOT


def program(*names):
    """A program on PATH. Without it a test is skipped, but never in CI."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in held]


@contextmanager
def running(command, port, env=None, cwd=None, grace=3):
    """Yields a function that gives what the server has printed. It gets `grace` seconds to stop."""
    with tempfile.TemporaryFile("a+") as log:

        def printed():
            log.seek(0)
            return log.read()

        process = subprocess.Popen(
            command, env=os.environ | (env or {}), cwd=cwd, stdout=log, stderr=log
        )
        try:
            for _ in range(1200):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                assert process.poll() is None, printed()
                time.sleep(0.1)
            yield printed
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(grace)
            process.kill()
            process.wait()


@contextmanager
def dashboard(env, *flags, port=None, command=None, cwd=None):
    """Yields the address, and fails if the server logged a traceback."""
    port = port or free_ports(1)[0]
    command = command or [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        ROOT / "app.py",
        "--server.address=127.0.0.1",
    ]
    quiet = ["--server.headless=true", "--browser.gatherUsageStats=false"]
    with running([*command, *quiet, f"--server.port={port}", *flags], port, env, cwd) as printed:
        yield f"http://127.0.0.1:{port}"
        assert "Traceback" not in printed(), printed()
