"""Starts a replica or a worker, and stops it cleanly."""

import signal
import socket
import threading
from pathlib import Path

from carryforward.records.errors import CarryError
from carryforward.server import logs, worker
from carryforward.store.database import Database


def serve(home: Path, database: Database, host: str, port: int, *, with_worker: bool) -> None:
    import uvicorn

    from carryforward.server.app import create

    app = create(home, database)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise CarryError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    # Connections inherit it. Without, each answer's body waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    logs.start()
    for task in [worker.follow, *[worker.work] * with_worker]:
        # Whatever one is doing when we exit is in a transaction, and stays queued.
        threading.Thread(target=task, args=(home, database, threading.Event()), daemon=True).start()
    logs.event("serving", host=host, port=listener.getsockname()[1], store=str(database))
    with listener:
        uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none")).run([listener])


def work(home: Path, database: Database) -> None:
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    logs.start()
    logs.event("working", store=str(database))
    worker.work(home, database, stop)
