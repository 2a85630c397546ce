#!/usr/bin/env bash
# Gradescope runs this once, to build its image. It leaves the chosen Python in python-path.
set -euo pipefail
cd "$(dirname "$0")"

is_new_enough() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2> /dev/null; }
has_packages() { "$1" -c 'import jinja2, psutil; from PIL.ImageDraw import ImageDraw; ImageDraw.circle' 2> /dev/null; }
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
    "$python" -m pip install --quiet 'jinja2>=3.1,<4' 'pillow>=11' 'psutil>=6'
fi

"$python" -m compileall -q snake_lessons
"$python" -c 'import sys; print(sys.executable)' > python-path
