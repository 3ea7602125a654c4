"""The real `dtnotes lab`, on loopback, with none of the user's settings."""

import os
import secrets
import shutil
import socket
import subprocess
import sysconfig
import time
from contextlib import contextmanager


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(home, *words):
    """Run the command in the folder `home`. Gives its port and its token."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    token, log = secrets.token_hex(), home / "log"
    private = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    private |= {f"JUPYTERLAB_{kind}_DIR": str(home / kind) for kind in ("SETTINGS", "WORKSPACES")}
    program = shutil.which("dtnotes", path=sysconfig.get_path("scripts"))
    flags = ["--port", str(port), "--ip", "127.0.0.1", "--port-retries=0", "--no-browser", "--allow-root"]
    with log.open("wb") as output:
        server = subprocess.Popen(
            [program, "lab", *flags, "--LabApp.extension_manager=readonly", *words],
            cwd=home,
            env=os.environ | private | {"JUPYTER_TOKEN": token, "IPYTHONDIR": str(home / "ipython")},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 180
        while not _is_listening(port):  # the log says that it is running a moment before it is
            assert server.poll() is None, log.read_bytes()
            assert time.monotonic() < deadline, log.read_bytes()
            time.sleep(0.2)
        yield port, token
    finally:
        server.terminate()
        server.wait()
