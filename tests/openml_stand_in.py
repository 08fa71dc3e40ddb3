"""A server on loopback that answers the four requests that `fetch_openml` makes for an entry."""

import gzip
import hashlib
import json
import threading
import urllib.request
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import arff
import pandas as pd


class StandIn(ThreadingHTTPServer):
    """`faults` maps a path to an HTTP status, "truncated", "corrupt" or "silent"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.faults, self.requests = {}, {}, []
        self.closing = threading.Event()

    def offer(self, number, frame, *, target=None, hidden=()):
        """Serve a DataFrame as an entry, and return the path of its ARFF file."""
        types = {
            name: list(column.cat.categories) if column.dtype == "category" else "NUMERIC"
            for name, column in frame.items()
        }
        rows = frame.astype(object).to_numpy().tolist()
        text = arff.dumps({"relation": "r", "attributes": list(types.items()), "data": rows})
        features = [
            {
                "index": str(index),
                "name": name,
                "data_type": "numeric" if kind == "NUMERIC" else "nominal",
                "is_target": json.dumps(name == (target or frame.columns[-1])),
                "is_ignore": json.dumps(name in hidden),
                "is_row_identifier": "false",
                "number_of_missing_values": str(pd.isna(frame[name]).sum()),
            }
            for index, (name, kind) in enumerate(types.items())
        ]
        path = f"/data/v1/download/{number}/set.arff"
        description = {
            "id": str(number),
            "description": "",
            "format": "ARFF",
            "status": "active",
            "url": f"https://api.openml.org{path}",
            "md5_checksum": hashlib.md5(text.encode()).hexdigest(),
        }
        qualities = [{"name": "NumberOfInstances", "value": f"{len(frame)}.0"}]
        self.describe(
            number,
            json.dumps({"data_set_description": description}).encode(),
            json.dumps({"data_features": {"feature": features}}).encode(),
            json.dumps({"data_qualities": {"quality": qualities}}).encode(),
        )
        self.pages[path] = text.encode()
        return path

    def describe(self, number, description, features, qualities):
        for part, page in ("", description), ("features/", features), ("qualities/", qualities):
            self.pages[f"/api/v1/json/data/{part}{number}"] = page


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        # 412 is OpenML's answer for an entry that it does not have.
        fault = self.server.faults.get(self.path) if self.path in self.server.pages else 412
        if isinstance(fault, int):
            self.send_error(fault)
            return
        page = self.server.pages[self.path]
        body = gzip.compress(page[:-20] if fault == "corrupt" else page)
        self.send_response(200)
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault in ("truncated", "silent") else body)
        if fault == "silent":
            self.server.closing.wait()

    def log_message(self, *_):
        pass


class _ToLoopback(urllib.request.HTTPHandler):
    """The only handler that opens anything, so no request can leave this machine."""

    def __init__(self, port):
        super().__init__()
        self._host = f"127.0.0.1:{port}"

    def http_open(self, request):
        request.host = self._host
        return super().http_open(request)

    https_open = http_open
    https_request = urllib.request.HTTPHandler.http_request


@contextmanager
def standing_in():
    """Start a stand-in, and send it all of urllib's requests."""
    with StandIn() as server:
        opener = urllib.request.OpenerDirector()
        opener.add_handler(_ToLoopback(server.server_port))
        opener.add_handler(urllib.request.HTTPErrorProcessor())
        opener.add_handler(urllib.request.HTTPDefaultErrorHandler())
        urllib.request.install_opener(opener)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
            urllib.request.install_opener(None)
