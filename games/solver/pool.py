"""Runs searches in worker processes, so that they never hold up anyone's moves."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import ParamSpec, TypeVar

A = ParamSpec("A")
R = TypeVar("R")


class Busy(Exception):
    """The pool already has as much work as it may queue."""


class Pool:
    """A bounded queue in front of low-priority workers, which start with the first job."""

    def __init__(self, workers: int, backlog: int) -> None:
        self._workers = workers
        self._places = threading.BoundedSemaphore(workers + backlog)
        self._executor: ProcessPoolExecutor | None = None
        self._lock = threading.Lock()

    def submit(self, job: Callable[A, R], *args: A.args, **kwargs: A.kwargs) -> Future[R]:
        if not self._places.acquire(blocking=False):
            raise Busy
        try:
            with self._lock:
                self._executor = self._executor or self._new_executor()
                try:
                    future = self._executor.submit(job, *args, **kwargs)
                except BrokenProcessPool:  # A worker was killed, perhaps for want of memory.
                    self._executor = self._new_executor()
                    future = self._executor.submit(job, *args, **kwargs)
        except BaseException:
            self._places.release()
            raise
        future.add_done_callback(lambda _: self._places.release())
        return future

    def _new_executor(self) -> ProcessPoolExecutor:
        # A forked worker would inherit the server's sockets and hold them open.
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self._workers, context, initializer=_become_a_worker)


def _become_a_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_exit_with_the_server, daemon=True).start()


def _exit_with_the_server() -> None:
    """A server that is killed cannot stop its workers, so they watch for that themselves."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
