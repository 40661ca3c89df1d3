"""Several workers on one socket. Whichever is free accepts a connection, and `work.py` moves clients off a busy one."""

import signal
import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn
from prometheus_client.multiprocess import mark_process_dead
from uvicorn.supervisors import Multiprocess

# uvicorn would take these for orders, and so outlive a closed terminal.
_LEFT_ALONE = [getattr(signal, name) for name in ("SIGHUP", "SIGQUIT", "SIGTTIN", "SIGTTOU") if hasattr(signal, name)]


class Supervisor(Multiprocess):
    def __init__(
        self, config: uvicorn.Config, listener: socket.socket, metrics_folder: Path, on_ready: Callable[[], None]
    ) -> None:
        handlers = {number: signal.getsignal(number) for number in _LEFT_ALONE}
        super().__init__(config, [listener])
        for number, handler in handlers.items():
            signal.signal(number, handler)
        self._metrics_folder, self._on_ready = metrics_folder, on_ready

    def init_processes(self) -> None:
        """The address is told once all serve, so that the first to start does not get every visitor."""
        super().init_processes()
        for each in self.processes:
            each.wait_until_ready(self.config.timeout_worker_healthcheck)
        self._on_ready()

    def keep_subprocess_alive(self) -> None:
        """What a dead worker has counted stays, but its jobs wait no longer."""
        before = {each.pid for each in self.processes}
        super().keep_subprocess_alive()
        for pid in before - {each.pid for each in self.processes}:
            mark_process_dead(pid, str(self._metrics_folder))
