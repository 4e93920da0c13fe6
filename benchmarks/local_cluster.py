"""A real Dask scheduler and worker processes, all on 127.0.0.1."""

import json
import subprocess
import sys
import time
from contextlib import suppress

from distributed import Client

PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_for(condition, seconds=60):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} stayed false")
        time.sleep(0.05)
    return value


class LocalCluster:
    """Each process logs to a file of its own in `folder`."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.file = folder / "scheduler.json"

    def __enter__(self):
        self.scheduler = self._start("scheduler", "--port", "0")
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.wait()

    @property
    def address(self):
        def written():
            with suppress(OSError, ValueError):
                return json.loads(self.file.read_text())["address"]

        return wait_for(written)

    def add_worker(self, *options):
        single = ["--nthreads", "1", "--no-nanny", "--local-directory", self.folder]
        return self._start("worker", *single, *options)

    def client(self):
        return Client(self.address, set_as_default=False)

    def log(self, process):
        return (self.folder / f"{self.processes.index(process)}.log").read_text()

    def _start(self, role, *options):
        command = [sys.executable, "-m", "dask", role, *PRIVATE, "--scheduler-file", self.file]
        with (self.folder / f"{len(self.processes)}.log").open("w") as log:
            self.processes.append(subprocess.Popen([*command, *options], stdout=log, stderr=log))
        return self.processes[-1]
