"""Starts a replica or a worker, and stops it cleanly."""

import signal
import threading
from pathlib import Path

from carryforward.errors import CarryError
from carryforward.server import logs, worker
from carryforward.store.database import Database
from carryforward.web.listening import listen


def serve(home: Path, database: Database, host: str, port: int, *, with_worker: bool) -> None:
    import uvicorn

    from carryforward.server.app import create

    worker.screen(home, database)
    app = create(home, database)
    try:
        listener = listen(host, port)
    except OSError as error:
        raise CarryError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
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
