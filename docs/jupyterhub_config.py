"""JupyterHub for a Snake class. Students log in with their accounts on this server."""

import sys
from pathlib import Path

c = get_config()  # noqa: F821 - JupyterHub provides it
here = Path(__file__).parent

# The hub itself listens only on this computer. Put your HTTPS web server in front of it.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.PAMAuthenticator.allowed_groups = {"snake"}

# This runs as the student. It adds missing lessons to ~/my-snake, and never replaces their work.
# A course.toml beside this file chooses the lessons and their language.
c.Spawner.cmd = [sys.executable, "-P", "-m", "snake_lessons.cli", "hub-server"]
if (here / "course.toml").exists():
    c.Spawner.cmd += ["--course", str(here / "course.toml")]

# A whole class logs in within the same minute, so servers start slowly.
c.Spawner.start_timeout = 300
c.Spawner.http_timeout = 300

# Each open lesson holds a kernel. Close those that have been idle for two hours.
c.Spawner.args = ["--MappingKernelManager.cull_idle_timeout=7200"]
