"""Certificates as OpenSSL makes them, and downloads from a server of Python's."""

import http.server
import os
import re
import ssl
import subprocess
import threading
from pathlib import Path

import pytest
from conftest import ECITON, ROOT

STUDY = "[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nkind = 'prior'"
IRIS = ROOT / "../shared/data/uci/iris.arff"
NAMED, NO_AUTHORITY = "subjectAltName=IP:127.0.0.1", "basicConstraints=critical,CA:FALSE"


def certify(*extensions):
    line = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=127.0.0.1"
    subprocess.run([*line.split(), *(word for extension in extensions for word in ["-addext", extension])], check=True)


def attempt(*words, **environment):
    environment["HOME"] = os.getcwd()
    return subprocess.run([ECITON, *words], env=environment, capture_output=True, text=True, check=False, timeout=100)


def test_the_recipe_for_a_certificate_works(eciton, namespace):
    (recipe,) = re.findall(r"```sh\n(openssl req.*?)```", (ROOT / "docs/cluster.md").read_text(), re.DOTALL)
    Path("study.toml").write_text(STUDY)
    Path("bin").mkdir()
    Path("bin/eciton").symlink_to(ECITON)
    environment = {"PATH": f"{os.getcwd()}/bin:{os.environ['PATH']}", "ECITON_TOKEN": "secret"}
    script = "trap 'kill $! 2>/dev/null || true' EXIT\n" + recipe.replace("lab1", "localhost") + "wait $!"
    subprocess.run([*namespace, "sh", "-ec", script], env=environment, check=True, timeout=100)
    assert Path("results/study/results.csv").exists()


@pytest.mark.parametrize(
    ("extensions", "status", "says"),
    [([], 2, "marked as an authority"), ([NO_AUTHORITY], 2, "subjectAltName"), ([NAMED, NO_AUTHORITY], 0, "connected")],
)
def test_a_worker_says_what_is_wrong_with_a_certificate(eciton, extensions, status, says):
    certify(*extensions)
    Path("study.toml").write_text(STUDY)
    serve = "coordinator study.toml --listen 0 --tls-cert cert.pem --tls-key key.pem --linger 1h"
    with subprocess.Popen([ECITON, *serve.split()], stderr=subprocess.PIPE, text=True) as coordinator:
        try:
            url = next(line for line in coordinator.stderr if "listening on" in line).split()[-1]
            tries = [attempt("worker", url, "--tls-ca", "cert.pem"), attempt("worker", url, SSL_CERT_FILE="cert.pem")]
        finally:
            coordinator.terminate()
    for done in tries:
        assert done.returncode == status and says in done.stderr and "--tls-ca" not in done.stderr, done.stderr


@pytest.fixture
def mirror(eciton):
    """Starts servers that give these statuses or redirects in turn, and then iris. Each returns its URL."""
    servers = []

    def start(*replies, secure=False):
        replies = list(replies)

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                reply = replies.pop(0) if replies else 200
                self.send_response(302 if isinstance(reply, str) else reply)
                self.send_header(*(("Location", reply) if isinstance(reply, str) else ("Retry-After", "0")))
                body = IRIS.read_bytes() if reply == 200 else b""
                self.send_header("Content-Length", len(body))
                self.end_headers()
                self.wfile.write(body)

            def do_CONNECT(self):
                self.send_error(403)

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if secure:
            certify(NAMED, NO_AUTHORITY)
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain("cert.pem", "key.pem")
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        servers.append(server)
        return f"{'https' if secure else 'http'}://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()


def fetch(url, **environment):
    return attempt("data", "fetch", "uci/iris", "--mirror", url, **environment)


def test_a_download_trusts_the_systems_authorities(mirror):
    url = mirror(secure=True)
    assert "UnknownIssuer" in fetch(url).stderr
    assert fetch(url, SSL_CERT_FILE="cert.pem").returncode == 0


def test_only_a_passing_fault_is_tried_again(mirror):
    assert "404" in fetch(mirror(404)).stderr
    assert "cannot download uci/iris.arff: the server answers 503" in fetch(mirror(*[503] * 4)).stderr
    assert fetch(mirror(429, 500, 503)).returncode == 0


def test_each_step_of_a_redirect_has_the_proxy_of_its_scheme(mirror):
    refusing, url = mirror(), mirror(mirror(secure=True) + "/iris", mirror("/moved") + "/iris")
    assert "403" in fetch(url, https_proxy=refusing).stderr
    assert fetch(url, https_proxy=refusing).returncode == 0
