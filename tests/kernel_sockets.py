"""A pytest plugin that connects to kernels through socket files, where the system has them.

Jupyter picks free TCP ports a second before the kernel binds them. A kernel that another worker
starts in that second can be given the same port, and then one of the two never answers.
"""

import os
from itertools import count
from tempfile import TemporaryDirectory

import pytest
from jupyter_client import KernelManager


def pytest_configure(config):
    if os.name != "posix":
        return
    folder = TemporaryDirectory()  # pytest's own folders have paths too long for a socket
    numbers = count()
    original = KernelManager.__init__

    def with_socket_files(self, **options):
        original(self, transport="ipc", ip=f"{folder.name}/{next(numbers)}", **options)

    patch = pytest.MonkeyPatch()
    patch.setattr(KernelManager, "__init__", with_socket_files)
    config.add_cleanup(folder.cleanup)
    config.add_cleanup(patch.undo)
