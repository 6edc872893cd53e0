"""Answers an Eciton worker: one request for each line on standard input.

The request is in the file `message` beside this one: a line of JSON, and then blocks of bytes with the `lengths` that it
gives. The reply replaces it in the same form, and a byte on standard output says so. An exception ends the interpreter.
"""

from __future__ import annotations

import importlib
import json
import os
import platform
import sys
import time
import traceback
from pathlib import Path
from types import TracebackType

MESSAGE = Path(__file__).parent / "message"
#: Of a traceback. A run's cause of failure has room for so much.
FRAMES, LETTERS = 6, 400


def cpu_seconds() -> float:
    return time.process_time() + sum(os.times()[2:4])


def versions(name: str) -> str:
    names = dict.fromkeys([name.partition(".")[0], "eciton", "sklearn", "numpy", "scipy"])
    found = {name: getattr(sys.modules.get(name), "__version__", None) for name in names}
    found["Python"] = platform.python_version()
    return ", ".join(f"{name} {version}" for name, version in found.items() if version)


def answer() -> None:
    with MESSAGE.open("rb") as file:
        request = json.loads(file.readline())
        blocks = [file.read(length) for length in request["lengths"]]
    module, package = (
        ("eciton_estimator", "scikit-learn") if request["step"] == "fit" else ("eciton._serving", "eciton")
    )
    try:
        server = importlib.import_module(module)
    except ImportError as error:
        sys.exit(f"{sys.executable} needs {package} ({error}); ECITON_PYTHON names another interpreter")
    if opening := request.get("open"):
        settings, estimators = opening["settings"], importlib.import_module("eciton_estimator")
        opening["learner"] = estimators.make(settings | {"estimator": settings["learner"]}, opening["classes"])
        estimators.sow(opening["learner"], opening["seed"])
    start = cpu_seconds()
    reply, blocks = server.answer(request, blocks)
    reply.get("spent", reply)["cpu_seconds"] = cpu_seconds() - start
    reply["lengths"] = [len(block) for block in blocks]
    if "name" in reply:
        reply["versions"] = "; ".join([versions(reply.pop("name")), *reply.pop("remarks", [])])
    MESSAGE.write_bytes(b"".join([json.dumps(reply).encode(), b"\n", *blocks]))


def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Only the end of standard error is kept. So it leaves out the libraries' frames, but for the last."""
    *earlier, last = traceback.extract_tb(trace)
    own = [frame for frame in earlier if Path(frame.filename).is_relative_to(Path.cwd())]
    own = [
        frame
        for frame in own
        if "site-packages" not in frame.filename and MESSAGE.parent != Path(frame.filename).parent
    ]
    for frame in [*own, last][-FRAMES:]:
        print(f"{Path(frame.filename).name}, line {frame.lineno}, in {frame.name}: {frame.line}"[:160], file=sys.stderr)
    print(f"{kind.__name__}: {error}"[:LETTERS], file=sys.stderr, flush=True)
    # A thread that the user's code has left would hold up an ordinary exit.
    os._exit(1)


def main() -> None:
    sys.excepthook = report
    # The user's own modules come from the study's folder, and none of them may read or write the worker's lines.
    sys.path.insert(0, os.getcwd())
    lines, bell, nowhere = os.fdopen(os.dup(0), "rb"), os.dup(1), os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    for _ in lines:
        answer()
        os.write(bell, b"\n")


if __name__ == "__main__":
    main()
