"""The `grundy` program, which here can reach a cluster too."""

import ctypes
import signal
import sys
from contextlib import ExitStack

from . import _native
from .cluster import Cluster


def treat_sigterm_as_ctrl_c() -> None:
    """Ray sets a handler in Python, which would wait for as long as the engine works. The engine's own does not."""
    get, put = ctypes.pythonapi.PyOS_getsig, ctypes.pythonapi.PyOS_setsig
    get.restype = ctypes.c_void_p
    put(signal.SIGTERM, ctypes.c_void_p(get(signal.SIGINT)))


def main() -> int:
    with ExitStack() as stack:

        def connect(address: str, workers: int | None, worker_threads: int | None) -> object:
            treat_sigterm_as_ctrl_c()
            cluster = stack.enter_context(Cluster(address, workers, worker_threads))
            treat_sigterm_as_ctrl_c()
            return cluster._carrier

        return _native.run_program(["grundy", *sys.argv[1:]], connect)


if __name__ == "__main__":
    sys.exit(main())
