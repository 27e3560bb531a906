"""Child processes that never outlive their test, and waits that have a deadline."""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

PATIENCE = 120.0  # seconds; generous, since a first start compiles and the machine may be loaded


def wait_for(condition, what, timeout=PATIENCE, pause=lambda: time.sleep(0.02)):
    """Return the first truthy result of `condition`, calling `pause` between tries."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout:.0f} s for {what}")
        pause()
    return result


class Process:
    """A command in a process group of its own. As a context manager, it ends the whole group."""

    def __init__(self, *command, env=None):
        descriptor, path = tempfile.mkstemp(suffix=".log")
        self._log = Path(path)
        self._popen = subprocess.Popen(
            [str(word) for word in command],
            stdin=subprocess.DEVNULL,
            stdout=descriptor,
            stderr=subprocess.STDOUT,
            env={**os.environ, **(env or {})},
            start_new_session=True,
        )
        os.close(descriptor)
        self.pid = self._popen.pid

    @property
    def output(self):
        """Standard output and error so far."""
        return self._log.read_text(errors="replace")

    @property
    def running(self):
        return self._popen.poll() is None

    def wait(self, timeout=PATIENCE):
        """The exit code."""
        return self._popen.wait(timeout)

    def send(self, signal_number):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal_number)

    def stop(self, signal_number=signal.SIGINT, timeout=PATIENCE):
        """Signal the group, as Ctrl-C would, and return the exit code."""
        self.send(signal_number)
        return self.wait(timeout)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)
        print(self.output)  # pytest shows it if the test fails
        self._log.unlink()


def resident_megabytes(pid="self", kind="VmRSS"):
    """The kind VmHWM is the peak. A megabyte is a million bytes."""
    return int(re.search(rf"{kind}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6


def cpu_seconds(pid):
    """Of all its threads, ended ones too."""
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
