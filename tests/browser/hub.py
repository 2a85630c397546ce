"""A real JupyterHub on loopback, run from the config in docs/, with a login for tests only."""

import json
import secrets
import shutil
import subprocess
import sys
import urllib.request
from contextlib import contextmanager, suppress

import psutil

from tests.browser.lab import ROOT, free_port, private_environment, wait_for

PROXY = shutil.which("configurable-http-proxy")
FOR_TESTS_ONLY = """
load_subconfig({recipe!r})
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.ConfigurableHTTPProxy.command = [{proxy!r}]
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allow_all = True
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.args += ["--allow-root", "--LabApp.expose_app_in_browser=True"]
c.Spawner.env_keep = ["PATH", "PYTHONPATH"]
c.JupyterHub.services = [{{"name": "tests", "api_token": {password!r}}}]
scopes = ["admin:users", "servers", "access:servers"]
c.JupyterHub.load_roles = [{{"name": "tests", "services": ["tests"], "scopes": scopes}}]
"""


class Hub:
    def __init__(self, folder):
        self.folder, self.password = folder, secrets.token_hex(16)
        self.ports = [free_port() for _ in range(3)]
        self.address = f"http://127.0.0.1:{self.ports[0]}"

    def home(self, user):
        return self.folder / "homes" / user / "my-snake"

    def ask(self, method, path, body=None, seconds=120):
        request = urllib.request.Request(
            self.address + path,
            json.dumps(body or {}).encode() if method == "POST" else None,
            {"Authorization": f"token {self.password}"},
            method=method,
        )
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(request, timeout=seconds) as reply:
            return json.loads(reply.read() or "{}")

    def _is_up(self):
        assert self.process.poll() is None, (self.folder / "log").read_text(encoding="utf-8")
        with suppress(OSError):
            return self.ask("GET", "/hub/api/", seconds=5)

    @contextmanager
    def running(self):
        settings = FOR_TESTS_ONLY.format(
            recipe=str(shutil.copy(ROOT / "docs/jupyterhub_config.py", self.folder)),
            ports=self.ports,
            proxy=PROXY,
            password=self.password,
            homes=str(self.folder / "homes/{username}"),
        )
        (self.folder / "for_tests.py").write_text(settings, encoding="utf-8")
        command = [sys.executable, "-m", "jupyterhub", "-f", "for_tests.py"]
        with (self.folder / "log").open("ab") as log:
            environment = private_environment(self.folder)
            self.process = psutil.Popen(
                command, cwd=self.folder, env=environment, stdout=log, stderr=subprocess.STDOUT
            )
        try:
            wait_for(self._is_up, 60)
            yield self
        finally:
            children = self.process.children(recursive=True)
            self.process.terminate()
            with suppress(psutil.TimeoutExpired):
                self.process.wait(20)
            for left in [self.process, *children]:
                with suppress(psutil.NoSuchProcess):
                    left.kill()
