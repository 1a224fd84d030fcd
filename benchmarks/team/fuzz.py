"""schemathesis against a real replica on PostgreSQL, from the server's own OpenAPI description.

python benchmarks/team/fuzz.py PATH_OF_SCHEMATHESIS [ITS OPTIONS...]
"""

import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import sessions
from cluster import Cluster
from load import Client
from processes import Process

from carryforward.server import admitting
from carryforward.store.access import Role
from carryforward.store.database import Database

# Without this nearly every request would be for a project that the token does not have.
CONFIG = '[parameters]\n"path.project" = "shop"\n'
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth"

with (
    tempfile.TemporaryDirectory() as folder,
    Cluster("fsync=off") as cluster,
    closing(Database(Path(folder), cluster.url)) as database,
    Process(folder, "replica", cluster.url, "serve", "--port", "0") as replica,
):
    _, token = admitting.create(database, "ada", ["shop"], Role.REVIEW, agent=False)
    port = replica.ready()["port"]
    client = Client(0, token, ["shop"], [port])
    for number in range(5):
        client.call("shop", "ingest", sessions.session(f"seed{number}", number))
    client.do("remember")
    Path(folder, "schemathesis.toml").write_text(CONFIG, encoding="utf-8")
    command = [sys.argv[1], "run", f"http://127.0.0.1:{port}/openapi.json", "-H", f"Authorization: Bearer {token}"]
    status = subprocess.run([*command, "--checks", CHECKS, *sys.argv[2:]], cwd=folder).returncode
    events = replica.events()
    statuses = Counter(event.get("status") for event in events if event["event"] == "request")
    print("Answers by status:", dict(statuses))
    # A worker's failure is in no answer.
    bugs = [event for event in events if "error" in event or event["event"] == "text"]
    print(*bugs[:20], sep="\n")
    sys.exit(status or bool(bugs) or statuses[200] < 100)
