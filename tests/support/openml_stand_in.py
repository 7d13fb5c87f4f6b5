"""A server on loopback that answers scikit-learn as OpenML does."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sklearn.datasets import _openml


def _pages(root, data_id, frame, target):
    kinds = {c: "nominal" if frame[c].dtype == "category" else "numeric" for c in frame}
    types = dict.fromkeys(frame, "REAL")
    for column in frame.select_dtypes("category"):
        types[column] = f"{{{','.join(map(str, frame[column].cat.categories))}}}"
    header = "".join(f"@ATTRIBUTE {column} {kind}\n" for column, kind in types.items())
    rows = frame.to_csv(header=False, index=False, na_rep="?")
    arff = f"@RELATION data\n{header}@DATA\n{rows}".encode()
    description = {"id": str(data_id), "name": "data", "version": "1", "status": "active"}
    description |= {"format": "ARFF", "description": "", "url": f"{root}/files/{data_id}.arff"}
    description["md5_checksum"] = hashlib.md5(arff).hexdigest()
    features = [
        {
            "index": str(i),
            "name": column,
            "data_type": kind,
            "is_target": str(column == target).lower(),
        }
        | {"is_ignore": "false", "is_row_identifier": "false", "number_of_missing_values": "0"}
        for i, (column, kind) in enumerate(kinds.items())
    ]
    quality = [{"name": "NumberOfInstances", "value": str(len(frame))}]
    answers = {
        "": {"data_set_description": description},
        "features/": {"data_features": {"feature": features}},
        "qualities/": {"data_qualities": {"quality": quality}},
    }
    pages = {f"/api/v1/json/data/{k}{data_id}": json.dumps(v).encode() for k, v in answers.items()}
    return pages | {f"/files/{data_id}.arff": arff}


@contextmanager
def serve(monkeypatch, cache, data_sets):
    """Point scikit-learn at a server of `{id: (frame, target)}`, which fails for any other."""
    pages = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in pages else 503)
            self.end_headers()
            self.wfile.write(pages.get(self.path, b""))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        root = f"http://127.0.0.1:{server.server_port}"
        for data_id, content in data_sets.items():
            pages |= _pages(root, data_id, *content)
        for name in ("_DATA_INFO", "_DATA_FEATURES", "_DATA_QUALITIES"):
            url = getattr(_openml, name)
            monkeypatch.setattr(_openml, name, root + url[url.index("/api/") :])
        monkeypatch.setenv("SCIKIT_LEARN_DATA", str(cache))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield
        finally:
            server.shutdown()
