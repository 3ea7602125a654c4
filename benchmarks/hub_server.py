"""A throwaway JupyterHub on loopback. Every student runs as the caller, so it will not do for a class."""

import json
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

PATIENCE = 600  # seconds for any one step
LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Hub:
    process: psutil.Process
    address: str
    password: str


def _spare_addresses(count: int) -> list[str]:
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [f"http://{LOOPBACK}:{one.getsockname()[1]}" for one in sockets]


def _wait_until_running(process: psutil.Popen, log: Path) -> None:
    deadline = time.monotonic() + PATIENCE
    while b"JupyterHub is now running" not in log.read_bytes():
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError("The hub did not start.")
        time.sleep(0.2)


def _stop(process: psutil.Popen) -> None:
    """The hub stops the servers, and they their kernels. Whatever outlives that is killed."""
    with suppress(psutil.NoSuchProcess):
        started = [process, *process.children(recursive=True)]
        process.terminate()
        for survivor in psutil.wait_procs(started, timeout=60)[1]:
            with suppress(psutil.NoSuchProcess):
                survivor.kill()


@contextmanager
def running_hub(folder: Path, names: Sequence[str]) -> Iterator[Hub]:
    public, internal, proxy = _spare_addresses(3)
    password = secrets.token_urlsafe(24)
    settings = {
        "JupyterHub": {
            "bind_url": public,
            "hub_bind_url": internal,
            "authenticator_class": "shared-password",
            "spawner_class": "simple",
        },
        "ConfigurableHTTPProxy": {"api_url": proxy},
        "Authenticator": {"allowed_users": list(names)},
        "SharedPasswordAuthenticator": {"user_password": password},
        "SimpleLocalProcessSpawner": {"home_dir_template": str(folder / "{username}")},
        "Spawner": {
            "cmd": [sys.executable, "-m", "jupyterhub.singleuser"],
            "args": ["--allow-root"],
            "ip": LOOPBACK,
            "start_timeout": PATIENCE,
            "http_timeout": PATIENCE,
        },
    }
    (folder / "hub.json").write_text(json.dumps(settings), encoding="utf-8")
    log = folder / "hub.log"
    with log.open("wb") as output:
        command = [sys.executable, "-m", "jupyterhub", "--config", "hub.json"]
        process = psutil.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        _wait_until_running(process, log)
        yield Hub(process, public, password)
    except Exception as error:
        error.add_note("The hub's log ends:\n" + log.read_text(encoding="utf-8", errors="replace")[-4000:])
        raise
    finally:
        _stop(process)
