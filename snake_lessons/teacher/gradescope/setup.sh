#!/usr/bin/env bash
# Gradescope runs this once, to build its image. It leaves the chosen Python in python-path.
set -euo pipefail
cd "$(dirname "$0")"

is_new_enough() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2> /dev/null; }
# requirements.txt is all that a student's own installation has, so that the same imports work.
has_packages() {
    "$1" - 2> /dev/null << 'END'
import re
from importlib.metadata import version

for line in open("requirements.txt"):
    name, least = re.match(r"([\w-]+)(?:>=(\d+))?", line).groups()
    assert int(version(name).split(".")[0]) >= int(least or 0)
END
}
install() { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"; }

python=python3
if ! is_new_enough "$python"; then
    # Ubuntu 22.04 has Python 3.10 as python3, and offers 3.11 beside it.
    python=python3.11
    is_new_enough "$python" || install python3.11 python3.11-venv || {
        echo "Snake needs Python 3.11 or newer. Choose Ubuntu 22.04 or later as the base image." >&2
        exit 1
    }
fi

if ! has_packages "$python"; then
    "$python" -m venv venv || { install "$python-venv" && "$python" -m venv --clear venv; }
    python=$PWD/venv/bin/python
    "$python" -m pip install --quiet --only-binary :all: -r requirements.txt
fi

"$python" -m compileall -q snake_lessons
"$python" -c 'import sys; print(sys.executable)' > python-path
chmod -R go+rX,go-w .  # submissions run as the user nobody
if [ -d solutions ]; then chmod -R go-rwx solutions; fi
