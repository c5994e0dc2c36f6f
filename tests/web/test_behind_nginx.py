"""The manual's own configuration, with TLS on loopback."""

import re
import shutil
import socket
import subprocess
import time
import urllib.error
from contextlib import suppress
from pathlib import Path

import pytest
import trustme
from playwright.sync_api import expect
from support import ROOT, TERMS, standing, text_at, total_of

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")


@pytest.fixture
def proxy(free_port, tmp_path):
    running = []

    def start(site_port, prefix):
        port, plain = free_port(), free_port()
        certificate = trustme.CA().issue_cert("127.0.0.1")
        certificate.private_key_and_cert_chain_pem.write_to_path("site.pem")
        servers = re.search(r"(?s)```nginx\n(.*?)```", (ROOT / "docs/server.md").read_text())[1]
        servers = re.sub(r"/etc/letsencrypt/\S+pem", f"{tmp_path}/site.pem", servers)
        servers = re.sub(r"location (/|/in/) ", rf"location {prefix}\1 ", servers)
        servers = servers.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8752", f":{site_port}")
        servers = servers.replace("listen 80", f"listen 127.0.0.1:{plain}")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        settings = "daemon off; master_process off; pid nginx.pid; error_log error.log; events {}"
        Path("nginx.conf").write_text(f"{settings} http {{ access_log access.log; {folders} {servers} }}")
        running.append(subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]))
        while running[-1].poll() is None:
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                return f"https://127.0.0.1:{port}{prefix}"
            time.sleep(0.05)
        pytest.fail(Path("error.log").read_text())

    yield start
    for process in running:
        process.terminate()
        process.wait()


@pytest.mark.parametrize("prefix", ["", "/nlp"])
def test_a_student_hands_in_through_the_proxy_and_no_log_has_their_link(issued, site, proxy, visit, prefix):
    issued(terms=TERMS)
    site.url = proxy(site.port, prefix)
    link = site.link("007")
    assert "502" in visit(link, ignore_https_errors=True).title()  # nginx logs such a failure, with its address
    said = site.start("--url", site.url)

    zoe = site.student("007", ignore_https_errors=True)
    zoe.get_by_role("link", name="Start").click()
    zoe.locator('[name="sums.total"]').fill(str(total_of("007")))
    expect(zoe.locator(".reading").first).to_contain_text("Read as")
    zoe.get_by_role("button", name="Hand in…").click()
    zoe.get_by_role("button", name="Hand in now").click()
    expect(zoe.get_by_role("heading", name="Receipt")).to_be_visible()
    assert zoe.url.startswith(f"{site.url}/receipt/")
    assert [(each["secure"], each["path"]) for each in zoe.context.cookies()] == [(True, f"{prefix}/")]

    ida = site.staff("instructor", "Ida", ignore_https_errors=True)
    for address in ida.locator("nav a").evaluate_all("links => links.map((each) => each.href)"):
        assert address.startswith(f"{site.url}/") and ida.goto(address).status == 200, address

    with pytest.raises(urllib.error.HTTPError, match="403"):
        text_at(f"http://127.0.0.1:{site.port}{prefix}/sheet.js")
    site.stop()
    assert standing("007") == ("final", "1")
    logs = said + "".join(Path(f"{name}.log").read_text() for name in ("access", "error", "site"))
    assert "/hand-in" in logs and link.rpartition("/")[2] not in logs
