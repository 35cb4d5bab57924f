import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from inference.bundles.bundle import Stored
from inference.bundles.download import BLOCK_BYTES, Source, fetch
from inference.errors import GaeulError

CONTENT = bytes(range(256)) * 4096
SOURCE = Source("maker/model", "abc", "", {"weights": Stored(len(CONTENT), hashlib.sha256(CONTENT).hexdigest())})


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-")) if self.server.ranges else 0
        self.server.starts.append(start)
        self.send_response(206 if self.server.ranges else 200)
        self.send_header("Content-Length", len(CONTENT) - start)
        self.end_headers()
        self.wfile.write(self.server.content[start:])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.starts, server.content, server.ranges = [], CONTENT, True
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


@pytest.mark.parametrize("ranges", [True, False])
def test_an_interrupted_download_goes_on(hub, tmp_path, ranges):
    hub.content, hub.ranges = CONTENT[: 2 * BLOCK_BYTES], ranges
    with pytest.raises(GaeulError, match="download_failed"):
        fetch(SOURCE, tmp_path, lambda count: None)
    hub.content, received = CONTENT, []
    fetch(SOURCE, tmp_path, received.append)
    fetch(SOURCE, tmp_path, lambda count: None)
    assert (tmp_path / "weights").read_bytes() == CONTENT
    assert sum(received) == len(CONTENT)
    assert hub.starts == [0, 2 * BLOCK_BYTES * ranges]


def test_a_damaged_download_is_not_kept(hub, tmp_path):
    hub.content = CONTENT[::-1]
    with pytest.raises(GaeulError, match="download_damaged"):
        fetch(SOURCE, tmp_path / "model", lambda count: None)
    assert list((tmp_path / "model").iterdir()) == []
