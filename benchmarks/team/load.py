"""Two replicas, two workers and 16 clients on loopback. Halfway, PostgreSQL crashes and a worker is killed.

    python benchmarks/team/load.py [--projects 200] [--sessions 10000] [--seconds 60]

Exits with 1 if an acknowledged write was lost or doubled, or if the entries are not what a rebuild gives.
"""

import argparse
import http.client
import json
import os
import random
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import sessions
from cluster import Cluster
from processes import Process
from sqlalchemy import text

from carryforward.consolidating import consolidate
from carryforward.opening import workspace
from carryforward.server import admitting
from carryforward.store import projects
from carryforward.store.access import Access, Role
from carryforward.store.database import Database

CLIENTS = 16
MIX = {"brief": 40, "search": 30, "cue": 10, "note": 5, "ingest": 12, "remember": 3}
PATIENCE = 120  # seconds for which a request is sent again


class Client:
    """One person. They send a request again, to either replica, until it is answered."""

    def __init__(self, number, token, names, ports):
        self.token, self.names, self.chance = token, names, random.Random(number)
        self.connections = [http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE) for port in ports]
        self.number, self.acknowledged, self.repeats = number, [], 0

    def call(self, project, route, body=None, key="", replica=None):
        headers = {"Authorization": f"Bearer {self.token}", "Idempotency-Key": key}
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            connection = self.chance.choice(self.connections) if replica is None else self.connections[replica]
            try:
                path = f"/v1/projects/{project}/{route}"
                connection.request("POST" if body else "GET", path, body and json.dumps(body).encode(), headers)
                answer = connection.getresponse()
                data = answer.read()
            except (OSError, http.client.HTTPException):
                connection.close()
                continue
            if answer.status == 200:
                return data
            if answer.status != 503:
                raise RuntimeError(f"{route}: {answer.status} {data}")
            self.repeats += 1
            time.sleep(0.2)
        raise RuntimeError(f"{route} was never answered")

    def do(self, route, project=None):
        project, mark = project or self.chance.choice(self.names), f"c{self.number}n{len(self.acknowledged)}"
        words = sessions.query(self.chance)
        if route == "ingest":
            body = sessions.session(mark, len(self.acknowledged)) | {"shared": True}
        elif route == "remember":
            # Not of THINGS: after "password", the mark would be redacted and so seem lost.
            body = {"text": f"The {self.chance.choice(sessions.PARTS)} is tracked in {mark}.", "kind": "fact"}
            body["scope"] = "project"
        else:
            body = {"cue": {"prompt": words}, "note": {"task": words}, "search": {"query": words}}.get(route)
        began = time.perf_counter()
        self.call(project, route, body, mark)
        if route in ("ingest", "remember"):
            self.acknowledged.append((route, project, mark))
        return 1000 * (time.perf_counter() - began)


class Bench:
    def __init__(self, arguments, stack):
        self.arguments, self.folder = arguments, Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.cluster = stack.enter_context(Cluster())
        self.database = stack.enter_context(closing(Database(self.folder, self.cluster.url)))
        self.names = [f"project-{number}" for number in range(arguments.projects)]

        def started(name, *command):
            return stack.enter_context(Process(self.folder, name, self.cluster.url, *command))

        self.replicas = [started(f"replica-{n}", "serve", "--port", "0", "--no-worker") for n in (1, 2)]
        self.start_workers = lambda: [started(f"worker-{n}", "worker") for n in (1, 2)]
        ports = [replica.ready()["port"] for replica in self.replicas]
        self.clients = []
        for number in range(CLIENTS):
            names = self.names[number::CLIENTS] or [self.names[number % len(self.names)]]
            _, token = admitting.create(self.database, f"person{number}", names, Role.WRITE, agent=False)
            self.clients.append(Client(number, token, names, ports))

    def together(self, work):
        with ThreadPoolExecutor(CLIENTS) as pool:
            return list(pool.map(work, self.clients))

    def scalar(self, query):
        with self.database.reading() as connection:
            return connection.scalar(text(query))

    def drain(self):
        deadline = time.monotonic() + 30 * PATIENCE
        while self.scalar("SELECT count(*) FROM jobs"):
            if time.monotonic() > deadline or any(e["event"] == "failed" for w in self.workers for e in w.events()):
                sys.exit(f"The queue does not drain: {[worker.events()[-3:] for worker in self.workers]}")
            time.sleep(0.3)

    def fill(self):
        places = sum(len(client.names) for client in self.clients)
        each, began, before = self.arguments.sessions // places, time.perf_counter(), cpu(self.replicas)
        self.together(lambda client: [client.do("ingest", name) for name in client.names for _ in range(each)])
        seconds, count = time.perf_counter() - began, each * places
        spent = 1000 * (cpu(self.replicas) - before) / count
        say(f"Ingest: {count:,} sessions, {count / seconds:.0f} a second, {spent:.1f} ms of replica CPU each")
        self.workers = self.start_workers()
        self.drain()
        say(f"First consolidation: {cpu(self.workers):.0f} s of worker CPU")
        before = cpu(self.replicas)
        warming = [("search", {"query": "invoice"}), ("cue", {"prompt": "invoice"})]
        self.together(lambda c: [c.call(n, *call, replica=r) for n in c.names for r in (0, 1) for call in warming])
        say(f"First index and cue table on both replicas: {cpu(self.replicas) - before:.0f} s of CPU")

    def one_at_a_time(self):
        say("\nOne request at a time       p50     p95  replica CPU (ms)")
        for route in MIX:
            count, before = self.arguments.samples // (1 if route in ("brief", "search") else 4), cpu(self.replicas)
            times = [self.clients[number % CLIENTS].do(route) for number in range(count)]
            spent = 1000 * (cpu(self.replicas) - before) / count
            say(f"  {route:<20} {percentile(times, 50):8.1f}{percentile(times, 95):8.1f}{spent:8.1f}")
        self.drain()

    def under_load(self):
        times, stop, down = defaultdict(list), threading.Event(), [0.0, 0.0]

        def work(client):
            while not stop.is_set():
                (route,) = client.chance.choices(list(MIX), list(MIX.values()))
                began = time.monotonic()
                times[route].append((client.do(route), began, time.monotonic()))

        def disturb():
            try:
                time.sleep(self.arguments.seconds / 2)
                self.workers[0].kill()
                down[0] = time.monotonic()
                self.cluster.crash()
                self.cluster.start()
                down[1] = time.monotonic()
                time.sleep(self.arguments.seconds / 2)
            finally:
                stop.set()

        began = time.perf_counter()
        threading.Thread(target=disturb).start()
        self.together(work)
        seconds, count = time.perf_counter() - began, sum(map(len, times.values()))
        say(f"\n{CLIENTS} clients, with no pause: {count:,} requests, {count / seconds:.0f} a second")
        say(f"PostgreSQL was down for {down[1] - down[0]:.1f} s: {sum(c.repeats for c in self.clients)} answers of 503")
        say("                            p50     p95  p95 apart from the outage")
        for route in MIX:
            every = [ms for ms, _, _ in times[route]]
            calm = [ms for ms, start, end in times[route] if end < down[0] or start > down[1]]
            say(f"  {route:<20} {percentile(every, 50):8.1f}{percentile(every, 95):8.1f}{percentile(calm, 95):8.1f}")
        self.drain()

    def verify(self):
        with self.database.reading() as connection:
            joined = "FROM {0} JOIN projects ON projects.id = {0}.project"
            sources = connection.execute(text(f"SELECT projects.name, source {joined.format('transcripts')}"))
            stored = Counter(("ingest", name, Path(source).stem) for name, source in sources)
            writes = connection.execute(text(f"SELECT name, body {joined.format('journal')} WHERE type = 'Write'"))
            stored += Counter(("remember", n, json.loads(b)["steps"][0]["text"].split()[-1][:-1]) for n, b in writes)
            spaces = [workspace(self.folder, self.database.at(Access(p.id)), p) for p in projects.every(connection)]
        wanted = Counter(write for client in self.clients for write in client.acknowledged)
        lost, doubled = (wanted - stored).total(), (stored - wanted).total()
        stale = sum(space.entries() != consolidate(space) for space in spaces)
        unfound = sum(
            f"{mark}.jsonl".encode() not in client.call(project, "search", {"query": mark}, replica=replica)
            for client in self.clients
            for _, project, mark in [write for write in client.acknowledged if write[0] == "ingest"][-10:]
            for replica in (0, 1)
        )
        bugs = [event for one in self.replicas for event in one.events() if event.get("status") == 500]
        say(f"\n{wanted.total():,} acknowledged writes: {lost} lost, {doubled} doubled")
        say(f"{stale} projects with stale entries, {unfound} late sessions missing from an index, {len(bugs)} bugs")
        size = self.scalar("SELECT pg_database_size(current_database())") // 2**20
        say(f"Database {size} MB; at most {max(one.megabytes() for one in self.replicas)} MB of memory a replica")
        return not (lost or doubled or stale or unfound or bugs)


def cpu(processes):
    return sum(process.cpu_seconds() for process in processes)


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, len(values) * share // 100)] if values else float("nan")


def say(line):
    print(f"{line:<100} [load {os.getloadavg()[0]:.1f}]", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for option, default in {"--projects": 200, "--sessions": 10_000, "--seconds": 60, "--samples": 400}.items():
        parser.add_argument(option, type=int, default=default)
    with ExitStack() as stack:
        bench = Bench(parser.parse_args(), stack)
        bench.fill()
        bench.one_at_a_time()
        bench.under_load()
        sys.exit(0 if bench.verify() else 1)
