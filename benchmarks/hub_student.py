"""A student on the hub, making the requests that a browser would make."""

import json
import time
import uuid
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
import websocket
from hub_server import LOOPBACK, PATIENCE

Json = dict[str, Any]


def _results(outputs: list[Json]) -> list[str]:
    return [output["data"]["text/plain"] for output in outputs if "data" in output]


def _execute(channel: websocket.WebSocket, code: str) -> list[Json]:
    """Run one cell, and return what it displayed."""
    identity = uuid.uuid4().hex
    header = {"msg_id": identity, "msg_type": "execute_request", "session": "class", "version": "5.3"}
    request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
    channel.send(json.dumps(request | {"content": {"code": code, "silent": False}}))
    outputs = []
    while True:
        frame = channel.recv()
        if isinstance(frame, bytes):  # a widget's picture
            continue
        message = json.loads(frame)
        kind, content = message["header"]["msg_type"], message["content"]
        if message["parent_header"].get("msg_id") != identity:
            continue
        if kind == "error":
            raise RuntimeError(f"{content['ename']}: {content['evalue']}, in\n{code}")
        if kind in ("display_data", "execute_result"):
            outputs.append(content)
        if kind == "status" and content["execution_state"] == "idle":
            return outputs


class Student:
    def __init__(self, hub: str, name: str, password: str) -> None:
        self.hub, self.name, self.password = hub, name, password
        self.server = f"/user/{name}/"
        self.browser = requests.Session()
        self.browser.trust_env = False  # no proxy between here and loopback

    def _request(self, method: str, path: str, **options: Any) -> requests.Response:
        scope = self.server if path.startswith(self.server) else "/hub/"
        headers = {"X-XSRFToken": self.browser.cookies.get("_xsrf", path=scope)}
        response = self.browser.request(method, self.hub + path, headers=headers, timeout=PATIENCE, **options)
        response.raise_for_status()
        return response

    def log_in(self) -> None:
        self._request("GET", "/hub/login")
        page = self._request("POST", "/hub/login", data={"username": self.name, "password": self.password})
        deadline = time.monotonic() + PATIENCE
        while not (path := urlsplit(page.url).path).startswith(self.server):
            if time.monotonic() > deadline:
                raise RuntimeError(f"The server of {self.name} did not start.")
            time.sleep(2)
            page = self._request("GET", path)

    def pull(self, repository: Path) -> None:
        link = {"repo": repository.as_uri(), "targetpath": "dtnotes"}
        events = self._request("GET", f"{self.server}git-pull/api", params=link).text
        if '"finished"' not in events:
            raise RuntimeError(f"nbgitpuller failed for {self.name}:\n{events}")

    def run(self, chapter: str) -> int:
        """Open a chapter, run it, and hold its results to the stored ones. The kernel stays alive."""
        path = f"dtnotes/notebooks/{chapter}"
        notebook = self._request("GET", f"{self.server}api/contents/{path}").json()["content"]
        session = {"path": path, "type": "notebook", "kernel": {"name": "python3"}}
        kernel = self._request("POST", f"{self.server}api/sessions", json=session).json()["kernel"]["id"]
        cookies = self.browser.cookies.get_dict(path=self.server)
        channel = websocket.create_connection(
            f"{self.hub.replace('http', 'ws', 1)}{self.server}api/kernels/{kernel}/channels",
            cookie="; ".join(f"{name}={value}" for name, value in cookies.items()),
            http_no_proxy=[LOOPBACK],
            timeout=PATIENCE,
        )
        cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        with closing(channel):
            for cell in cells:
                if _results(_execute(channel, cell["source"])) != _results(cell["outputs"]):
                    raise RuntimeError(f"{self.name} got another result from\n{cell['source']}")
        return len(cells)
