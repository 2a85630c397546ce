import os
import socket

import pytest
from jupyter_client.connect import LocalPortCache
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook


@pytest.mark.skipif(os.name != "posix", reason="kernels use TCP ports on Windows")
def test_a_kernel_starts_though_the_port_picked_for_it_is_taken(monkeypatch):
    notebook = new_notebook(cells=[new_code_cell("print(6 * 7)")])
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(LocalPortCache, "find_available_port", lambda self, ip: port)
        NotebookClient(notebook).execute()
    assert notebook.cells[0].outputs[0].text == "42\n"
