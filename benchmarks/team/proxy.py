"""Two replicas on PostgreSQL behind nginx with TLS: a browser's sign-in and two laptops' syncs go through it.

python benchmarks/team/proxy.py
"""

import os
import shutil
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import httpx2
from cluster import Cluster, free_port
from processes import Process

from carryforward.server import admitting
from carryforward.store.access import Role
from carryforward.store.database import Database

# The `location` is the one in docs/server.md.
NGINX = """\
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    upstream carry {{ server 127.0.0.1:{0}; server 127.0.0.1:{1}; }}
    server {{
        listen 127.0.0.1:{2} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        location / {{
            proxy_pass http://carry;
            proxy_set_header Host $http_host;
            client_max_body_size 64m;
        }}
    }}
}}
"""
CERTIFICATE = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=carry"
CERTIFICATE += " -addext subjectAltName=IP:127.0.0.1"
RULE = "Never store money as a float, always use integer cents, because rounding broke the invoices."
OWN = "Never schedule a deploy on Thursday mornings, because of dialysis."
TYPED = "Never edit a migration that has been merged."


def start_nginx(stack, folder, ports):
    subprocess.run(["openssl", *CERTIFICATE.split()], cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(NGINX.format(*ports, port := free_port()), encoding="utf-8")
    command = [shutil.which("nginx") or "/usr/sbin/nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf"]
    nginx = stack.enter_context(subprocess.Popen(command))
    stack.callback(nginx.kill)
    while nginx.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return f"https://127.0.0.1:{port}"
        time.sleep(0.05)
    sys.exit("nginx did not start.")


def carry(person, *words, trusts=True):
    env = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    env |= {"HOME": str(folder), "CARRY_HOME": str(folder / person), "CARRY_TOKEN": tokens[person]}
    env |= {"SSL_CERT_FILE": str(folder / "cert.pem")} if trusts else {}
    command = [sys.executable, "-m", "carryforward", *words, "--project", "shop"]
    done = subprocess.run(command, env=env, cwd=folder, capture_output=True, encoding="utf-8")
    assert (done.returncode == 0) == trusts, done
    return done.stdout if trusts else done.stderr


with ExitStack() as stack:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    cluster = stack.enter_context(Cluster("fsync=off"))
    database = stack.enter_context(closing(Database(folder, cluster.url)))
    replicas = [stack.enter_context(Process(folder, name, cluster.url, "serve", "--port", "0")) for name in "ab"]
    tokens = {name: admitting.create(database, name, ["shop"], Role.WRITE, agent=False)[1] for name in ("ada", "bob")}
    url = start_nginx(stack, folder, [replica.ready()["port"] for replica in replicas])

    assert "certificate" in carry("ada", "connect", url, "--yes", trusts=False)
    # Larger than nginx takes by default.
    said = [("user", OWN), *[("assistant", f"Step {n} passed. " * 50) for n in range(1300)]]
    lines = "".join(f'{{"role": "{role}", "content": "{text}"}}\n' for role, text in said)
    (folder / "chat.jsonl").write_text(lines, encoding="utf-8")
    carry("ada", "ingest", "chat.jsonl")
    assert "Sent 1 transcript" in carry("ada", "connect", url, "--yes")
    carry("ada", "remember", RULE, "--scope", "project")

    trusted = ssl.create_default_context(cafile=folder / "cert.pem")
    browser = stack.enter_context(httpx2.Client(base_url=url, verify=trusted, headers={"Origin": url}, timeout=60))
    assert browser.get("/projects/shop/").status_code == 401
    signed = browser.post("/", data={"token": tokens["bob"]})
    assert (signed.headers["location"], "Secure" in signed.headers["set-cookie"]) == ("/projects/shop/", True)
    for page in (browser.get("/projects/shop/") for _ in replicas):
        assert (page.status_code, RULE in page.text, "dialysis" in page.text) == (200, True, False)
    assert browser.post("/projects/shop/entries", data={"text": TYPED}).status_code == 303

    for replica in replicas:
        routes = {event["route"] for event in replica.events() if event.get("status") == 200}
        assert "page" in routes and any(route.startswith("/v1/projects/") for route in routes), routes
    replicas[0].kill()  # the proxy goes on with the other
    carry("bob", "connect", url, "--yes")
    brief = carry("bob", "brief")
    assert (f"{RULE} (ada, " in brief, TYPED in brief, "dialysis" in brief) == (True, True, False), brief
    print("Sign-in and sync went through nginx with TLS, to both replicas.")
