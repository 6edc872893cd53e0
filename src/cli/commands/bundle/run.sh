#!/bin/sh
# Runs the study again, and says what differs. Any arguments are flags of `eciton run`.
set -eu
cd "$(dirname "$0")"
eciton=eciton
# Some programs unpack a zip file without the right to run its files.
find study vendor/eciton/bin -type f -exec chmod u+x {} + 2>/dev/null || true
if vendor/eciton/bin/eciton --version >/dev/null 2>&1; then
    eciton=vendor/eciton/bin/eciton
    export PYTHONPATH="$PWD/vendor"
fi
if [ -f requirements.txt ]; then
    if [ -z "${VIRTUAL_ENV:-}" ]; then
        python3 -m venv .venv
        VIRTUAL_ENV=$PWD/.venv
    fi
    export PATH="$VIRTUAL_ENV/bin:$PATH" ECITON_PYTHON="$VIRTUAL_ENV/bin/python"
    python -m pip install --quiet --requirement requirements.txt
fi
exec "$eciton" run @STUDY@ --out results --expect expected/results.csv "$@"
