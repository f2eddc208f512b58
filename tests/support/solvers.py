from contextlib import contextmanager, suppress

import psutil

from tests.support.clients import Visitor


@contextmanager
def stalled_solver(server):
    """The searches that its pages wait for make no progress meanwhile. It starts one round."""
    Visitor(server.url).start(fresh=1)
    workers = psutil.Process(server.process.pid).children()
    for worker in workers:
        worker.suspend()
    try:
        yield
    finally:
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.resume()
