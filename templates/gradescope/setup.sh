#!/usr/bin/env bash
# Builds the grader's own environment beside this script. The system's Python only fetches uv, and is not changed.
set -euo pipefail
cd "$(dirname "$0")"
[ -f class.json ] || cd /autograder/source

if ! command -v uv >/dev/null; then
  for python in python3 /usr/bin/python3; do
    "$python" -m pip --version >/dev/null 2>&1 && break
  done
  if ! "$python" -m pip --version >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
  fi
  "$python" -m pip install --quiet --upgrade --target .uv uv
  PATH="$PWD/.uv/bin:$PATH"
fi
export UV_PYTHON_INSTALL_DIR="$PWD/.python" UV_NO_CACHE=1
# uv downloads a Python unless the image has one that is new enough. 3.11.0 is barred: Ubuntu 22.04's is a pre-release.
uv venv --quiet --clear --no-project --python '>=3.11.1' .venv
extra=()
[ -f course/requirements.txt ] && extra=(--requirements course/requirements.txt)
uv pip install --quiet --compile-bytecode --python .venv --constraints constraints.txt ./*.whl "${extra[@]}"
.venv/bin/python -I -m grader --version
