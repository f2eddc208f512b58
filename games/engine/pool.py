"""Runs searches in worker processes, so that they never hold up anyone's moves."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

A = ParamSpec("A")
R = TypeVar("R")

logger = logging.getLogger(__name__)


class Busy(Exception):
    """The pool already has as much work as it may queue."""


class Pool:
    """A bounded queue in front of low-priority workers, which start with the first job.

    A job that has run for `patience` seconds is taken to be stuck. The workers are then killed, all
    waiting jobs fail with BrokenProcessPool, and the next job gets new workers.
    """

    def __init__(self, workers: int, backlog: int, patience: float = 60) -> None:
        self._workers = workers
        self._places = threading.BoundedSemaphore(workers + backlog)
        self._executor: ProcessPoolExecutor | None = None
        self._lock = threading.Lock()
        self.patience = patience
        self._jobs: SimpleQueue[tuple[Future[Any], ProcessPoolExecutor]] = SimpleQueue()
        self._latest: Future[Any] | None = None

    def is_idle(self) -> bool:
        """Whether the latest job is done. With one worker, all the others then are too."""
        return not self._latest or self._latest.done()

    def submit(self, job: Callable[A, R], *args: A.args, **kwargs: A.kwargs) -> Future[R]:
        if not self._places.acquire(blocking=False):
            raise Busy
        try:
            with self._lock:
                if not self._executor:
                    self._executor = self._new_executor()
                    threading.Thread(target=self._watch, daemon=True).start()
                try:
                    future = self._executor.submit(job, *args, **kwargs)
                except BrokenProcessPool:  # A worker was killed, perhaps for want of memory.
                    self._executor = self._new_executor()
                    future = self._executor.submit(job, *args, **kwargs)
                self._jobs.put((future, self._executor))
                self._latest = future
        except BaseException:
            self._places.release()
            raise
        future.add_done_callback(lambda _: self._places.release())
        return future

    def _watch(self) -> None:
        """Jobs start in order, so the oldest that is unfinished is running."""
        while True:
            job, executor = self._jobs.get()
            with suppress(CancelledError):
                try:
                    job.exception(self.patience)
                except TimeoutError:
                    logger.error("A search gave no answer in %g seconds", self.patience)
                    # Python has no public way to end a worker before 3.14.
                    for worker in list((executor._processes or {}).values()):
                        worker.kill()

    def _new_executor(self) -> ProcessPoolExecutor:
        # A forked worker would inherit the server's sockets and hold them open.
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self._workers, context, initializer=_become_a_worker)


def end_all_workers() -> None:
    """Kills them. Otherwise Python would not exit until every queued search had finished."""
    for worker in multiprocessing.active_children():
        worker.kill()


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
