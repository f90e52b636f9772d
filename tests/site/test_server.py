"""The manual's recipes for a server, with the real programs."""

import http.client
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import closing, suppress

from tests.site.hosting import Site, bot_zip, form
from tests.support import ARENA, PATIENCE_S, ROOT, needs, wait_until


def recipe(language):
    return re.search(f"(?s)```{language}\n(.*?)```", (ROOT / "docs/hosting.md").read_text())[1]


class Proxied(Site):
    def __init__(self, port, certificate):
        self.port, self._trust = port, ssl.create_default_context(cafile=certificate)

    def connect(self):
        return http.client.HTTPSConnection(
            "localhost", self.port, timeout=PATIENCE_S, context=self._trust
        )

    def is_up(self):
        with suppress(ConnectionError), closing(self.connect()) as connection:
            connection.connect()
            return True


def test_the_site_works_under_a_path_behind_nginx(site, token, tmp_path):
    needs("openssl", nginx := shutil.which("nginx") or "/usr/sbin/nginx")
    certify = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    )
    certify += " -addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = recipe("nginx").replace("443", f"127.0.0.1:{port}").replace(":8000", f":{site.port}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} http { access_log off; "
        + "".join(f"{kind}_temp_path {kind}; " for kind in kinds)
        + server.replace("/etc/ssl/example.org", str(tmp_path))
        + "}"
    )
    proxied = Proxied(port, tmp_path / "fullchain.pem")
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until(lambda: process.poll() is not None or proxied.is_up())
            front = proxied.ask("/spades/").text
            for link in set(re.findall(r'(?:href|src)="([^"#]+)"', front)):
                assert proxied.ask(f"/spades/{link}").status == 200, link

            sent = form(token, bot_zip())
            sent["headers"]["Origin"] = f"https://localhost:{port}"
            answer = proxied.ask("/spades/upload", **sent)
            assert (answer.status, answer.headers["Location"]) == (303, "bot.html")
            assert "Secure" in answer.headers["Set-Cookie"]
            assert proxied.ask("/spades/api/bots", bot_zip(), token).status == 202
            assert proxied.ask("/spades/api/bots", bot_zip(), "wrong").status == 401
            assert proxied.ask("/spades/health").json == {"ok": True, "failing": []}
        finally:
            process.terminate()


def test_systemd_accepts_the_unit_and_it_expects_serves_exit_status(tmp_path):
    needs("systemd-analyze")
    unit = re.sub(r"(?<=ExecStart=)\S+", ARENA, recipe("ini"))
    (path := tmp_path / "spades.service").write_text(unit)
    done = subprocess.run(["systemd-analyze", "verify", path], capture_output=True, text=True)
    assert (done.returncode, "spades.service" in done.stderr) == (0, False), done.stderr
    assert "\nSuccessExitStatus=130\n" in unit
