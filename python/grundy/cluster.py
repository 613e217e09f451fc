"""Work on many machines, through Ray: `pip install 'grundy[cluster]'`.

    with grundy.cluster.Cluster("local", workers=2) as cluster:
        grundy.solve(cram(5, 9), cluster=cluster)

`solve`, `table` and `check` take `cluster=`. The engine plans the work, and this module only carries its messages.
"""

import atexit
import logging
import os
import time
from collections import Counter
from typing import Any, Self

from . import _native
from ._errors import BudgetError, InputError

__all__ = ["Cluster"]

# The seconds to wait for the first worker to start, and then for the others. Any that start later join in then.
PATIENCE, PATIENCE_FOR_THE_REST = 120, 20
# For each worker, so many lost ones are replaced. A job that kills its worker would otherwise go round for ever.
LIVES = 3
MAX_WORKERS, MAX_THREADS = 2**16, 1024


class _Actor:
    def start(self, threads: int, cores: dict[str, int]) -> int:
        import ray

        self.worker = _native.Worker(threads, cores.get(ray.get_runtime_context().get_node_id(), 1) // threads)
        return os.getpid()

    def answer(self, message: bytes) -> bytes:
        return self.worker.answer(message)


def _start_ray(address: str, cores: int | None) -> Any:
    from unittest import mock

    os.environ.setdefault("RAY_AUTH_MODE", "token")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    # Despite its name, this keeps a new Ray on loopback on every system. Ray's own processes read it too.
    loopback = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"} if address == "local" else {}
    try:
        import ray
        from ray._private import node, ray_constants
    except ImportError:
        raise InputError("a cluster needs Ray; run pip install 'grundy[cluster]'") from None
    if ray.is_initialized():
        if _Carrier.address not in (None, address):
            raise InputError(f"this process is on the cluster {_Carrier.address!r}; close that first")
        return ray
    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address == "local":
            # Ray's API server is not needed, and would ask the network which cloud it is in.
            with mock.patch.dict(os.environ, loopback), mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False):
                with mock.patch.object(node.Node, "start_api_server"):
                    ray.init("local", num_cpus=cores, include_dashboard=False, object_store_memory=256 << 20, _node_ip_address="127.0.0.1", **quiet)
        else:
            ray.init(address, **quiet)
    except Exception as error:
        raise InputError(f"cannot reach the cluster {address!r}: {error}") from error
    _Carrier.address = address
    return ray


def _threads(cores: list[int], workers: int | None, threads: int | None) -> list[int]:
    """The threads of each worker, largest first, on machines with so many cores."""
    if workers:
        return [threads or 1] * workers
    if threads:
        return [threads] * max(sum(own // threads for own in cores), 1)
    return sorted((min(own, MAX_THREADS) for own in cores if own), reverse=True) or [1]


class _Carrier:
    """The engine's transport. Each worker is an actor, and one that replaces another has a new number."""

    # The address that Ray was started for here, and the carriers that use it.
    address: str | None = None
    users = 0

    def __init__(self, address: str, workers: int | None, threads: int | None) -> None:
        self.ray = _start_ray(address, workers and workers * (threads or 1))
        _Carrier.users += 1
        self.cores = Counter({node["NodeID"]: int(node["Resources"].get("CPU", 0)) for node in self.ray.nodes() if node["Alive"]})
        # The threads of each worker that is yet to be started, and of each that has been.
        self.wanted = _threads(list(self.cores.values()), workers, threads)
        self.threads: dict[int, int] = {}
        # A Ray that was started here serves nobody else, so its workers reserve no core, and none can starve another.
        self.is_own = _Carrier.address == "local"
        self.cores = Counter(dict.fromkeys(self.cores, max(sum(self.wanted), self.cores.total()))) if self.is_own else self.cores
        self.kind = self.ray.remote(_Actor)
        self.actors: dict[int, Any] = {}
        # The process of each worker that has started, and the reply that each owes.
        self.processes: dict[int, int] = {}
        self.owed: dict[int, Any] = {}
        self.hired, self.lives = 0, 0

    def muster(self) -> None:
        """Replaces the workers that were lost, and waits for them."""
        self.lives, start = LIVES * (len(self.actors) + len(self.wanted)), time.monotonic()
        while self.wanted:
            self.hire()
        while len(self.processes) < len(self.actors) and time.monotonic() - start < (PATIENCE_FOR_THE_REST if self.processes else PATIENCE):
            self.receive(0.1)
        if not self.processes:
            raise BudgetError("no worker of the cluster has started; each needs a free core for each thread, and the same release of grundy")

    def hire(self) -> None:
        threads = self.threads[self.hired] = self.wanted.pop(0)
        actor = self.actors[self.hired] = self.kind.options(num_cpus=0 if self.is_own else threads).remote()
        self.owed[self.hired] = actor.start.remote(threads, dict(self.cores))
        self.hired += 1

    def workers(self) -> list[int]:
        return list(self.processes)

    def send(self, worker: int, message: bytes) -> None:
        self.owed[worker] = self.actors[worker].answer.remote(message)

    def receive(self, patience: float) -> tuple[int, bytes | None] | None:
        owing = {reply: worker for worker, reply in self.owed.items()}
        ready, _ = self.ray.wait(list(owing), timeout=patience)
        if not ready:
            return None
        worker = owing[ready[0]]
        try:
            reply = self.ray.get(self.owed.pop(worker))
        except self.ray.exceptions.RayError:
            self.ray.kill(self.actors.pop(worker))
            self.processes.pop(worker, None)
            self.wanted.append(self.threads.pop(worker))
            if self.lives:
                self.lives -= 1
                self.hire()
            return worker, None
        if worker in self.processes:
            return worker, reply
        self.processes[worker] = reply
        return None

    def close(self) -> None:
        for actor in self.actors.values() if self.ray.is_initialized() else ():
            self.ray.kill(actor)
        _Carrier.users -= 1
        if _Carrier.address and not _Carrier.users:
            self.ray.shutdown()
            _Carrier.address = None


class Cluster:
    """Workers that keep their tables from one question to the next. It serves one question at a time.

    address:         that of a Ray cluster, "auto" for the one that this machine is part of, or "local" to start one on loopback
    workers:         how many; by default one for each machine, or as many as fit if their threads are given
    worker_threads:  the threads of each; by default all the cores of its machine, or one if the workers are given
    """

    def __init__(self, address: str = "local", workers: int | None = None, worker_threads: int | None = None) -> None:
        for name, given, most in [("workers", workers, MAX_WORKERS), ("worker_threads", worker_threads, MAX_THREADS)]:
            if given is not None and not (isinstance(given, int) and 1 <= given <= most):
                raise InputError(f"{name}= is a number from 1 to {most}")
        # The workers that were kept for an address hold the cores that these need.
        while _BY_ADDRESS:
            _BY_ADDRESS.pop().close()
        self._address, self._asked = address, (workers, worker_threads)
        self._open: _Carrier | None = _Carrier(address, workers, worker_threads)
        _OPEN.append(self)
        atexit.register(self.close)
        try:
            self._open.muster()
        except BaseException:
            self.close()
            raise

    @property
    def _carrier(self) -> _Carrier:
        if self._open is None:
            raise InputError("the cluster has been closed")
        self._open.muster()
        return self._open

    @property
    def workers(self) -> int:
        """How many workers have started."""
        return len(self._open.processes) if self._open else 0

    def close(self) -> None:
        """Ends its workers, and Ray too if that was started for it."""
        carrier, self._open = self._open, None
        atexit.unregister(self.close)
        if carrier:
            _OPEN.remove(self)
            carrier.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Cluster of {self.workers} workers>"


# Every cluster that is open, and the one that was opened for a bare address, if there is one.
_OPEN: list[Cluster] = []
_BY_ADDRESS: list[Cluster] = []


def _reach(cluster: str | Cluster, workers: int | None, threads: int | None) -> Cluster:
    """An address stands for a cluster that is open there. If there is none, one is opened, and kept until another is."""
    if isinstance(cluster, Cluster):
        return cluster
    if not isinstance(cluster, str):
        raise InputError('cluster= takes a Cluster, or an address such as "local"')
    for known in _OPEN:
        if known._address == cluster and ((workers, threads) == known._asked or not (workers or threads) and known not in _BY_ADDRESS):
            return known
    _BY_ADDRESS.append(opened := Cluster(cluster, workers, threads))
    return opened
