"""A Python package index and an npm registry on loopback, with packages that the tests make."""

import base64
import hashlib
import io
import json
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


def tarball(folder, files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"{folder}/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()


def wheel_files(name, version, requires=()):
    """Its module has a `VERSION`."""
    module = name.replace("-", "_")
    facts = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    facts += ["Provides-Extra: more", *(f"Requires-Dist: {each}" for each in requires)]
    info = f"{module}-{version}.dist-info"
    files = {
        f"{module}/__init__.py": f"VERSION = '{version}'\n",
        f"{info}/METADATA": "\n".join(facts) + "\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    return files | {f"{info}/RECORD": "".join(f"{n},,\n" for n in (*files, f"{info}/RECORD"))}


class Index:
    """Both kinds at one address. `requests` are the paths that it has been asked for. `faults`
    gives a status, "stall" or "cut" for the paths that hold some text."""

    def __init__(self):
        self.requests, self.faults, self._pages, self._releases = [], {}, {}, {}
        self._stopped = threading.Event()
        index = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                index.requests.append(path := unquote(self.path))
                kind, body = index._pages.get(path, ("text/plain", None))
                fault = next((f for text, f in index.faults.items() if text in path), None)
                if fault == "stall":
                    index._stopped.wait()
                    return
                if isinstance(fault, int):
                    self.send_error(fault)
                    return
                self.send_response(404 if body is None else 200)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(body or b"")))
                # Or the installer's own cache would hide a second fetch.
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                self.wfile.write((body or b"")[: 20 if fault == "cut" else None])

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def _file(self, name, body):
        self._pages[f"/files/{name}"] = ("application/octet-stream", body)
        return f"{self.url}/files/{name}"

    def _release(self, name, file, body):
        page = self._pages.get(f"/simple/{name}/", ("", b"<!DOCTYPE html>"))[1]
        link = f'<a href="{(url := self._file(file, body))}">{file}</a>'
        self._pages[f"/simple/{name}/"] = ("text/html", page + link.encode())
        return url

    def forget(self, name):
        """Drop every version of a package."""
        self._releases.pop(name, None)
        for page in (f"/simple/{name}/", f"/{name}"):
            self._pages.pop(page, None)

    def sha256(self, url):
        return hashlib.sha256(self._pages[url.removeprefix(self.url)][1]).hexdigest()

    def wheel(self, name, version="1.0", requires=(), files=None, tag="py3-none-any"):
        """These three return the file's address."""
        with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for path, text in (wheel_files(name, version, requires) | (files or {})).items():
                archive.writestr(path, text)
        file = f"{name.replace('-', '_')}-{version}-{tag}.whl"
        return self._release(name, file, data.getvalue())

    def sdist(self, name, version, code):
        """`code` runs as soon as anything asks about it, with no build tool to be fetched."""
        backend = '[build-system]\nrequires = []\nbuild-backend = "setup"\nbackend-path = ["."]\n'
        body = tarball(f"{name}-{version}", {"setup.py": code, "pyproject.toml": backend})
        return self._release(name, f"{name}-{version}.tar.gz", body)

    def npm(self, name, version="1.0.0", files=None, **facts):
        """It exports its name and version, and then what each of its dependencies exports."""
        package = {"name": name, "version": version, **facts}
        parts = [f"'{name}@{version}'", *(f"require('{n}')" for n in facts.get("dependencies", ()))]
        code = f"module.exports = [{', '.join(parts)}].join(' ')"
        held = {"package.json": json.dumps(package), "index.js": code} | (files or {})
        body = tarball("package", held)
        url = self._file(f"{name}-{version}.tgz", body)
        digest = base64.b64encode(hashlib.sha512(body).digest()).decode()
        releases = self._releases.setdefault(name, {})
        releases[version] = package | {"dist": {"tarball": url, "integrity": f"sha512-{digest}"}}
        page = {"name": name, "dist-tags": {"latest": version}, "versions": releases}
        self._pages[f"/{name}"] = ("application/json", json.dumps(page).encode())
        return url
