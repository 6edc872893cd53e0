"""Runs the `eciton` command that comes with the package."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from pathlib import Path

from ._notices import warn
from ._plain import plain

PROGRAM = Path(__file__).parent / "bin" / "eciton"
_BAD_INPUT = 2


def flags(options: Mapping[str, object]) -> list[str]:
    """`lease_timeout="30s"` is `--lease-timeout=30s`. None and False are left out, and a list is joined by commas."""
    words = []
    for name, value in plain(options).items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is not False and value != []:
            words.append(f"{flag}={','.join(map(str, value)) if isinstance(value, list) else value}")
    return words


def run(*words: str, stdin: bytes = b"", verbose: bool = False) -> str:
    """Returns its standard output. Its notices are warnings, and its error an exception."""
    output, errors = [b""], []
    pipe = subprocess.PIPE
    line, environment = [str(PROGRAM), "--log-format=json", *words], {"ECITON_PYTHON": sys.executable, **os.environ}
    with subprocess.Popen(line, stdin=pipe, stdout=pipe, stderr=pipe, env=environment) as child:
        # `communicate` sees to the other two pipes, while this one is read line by line.
        log, child.stderr = child.stderr, None
        assert log is not None
        talk = threading.Thread(target=lambda: output.append(child.communicate(stdin)[0]))
        talk.start()
        try:
            for level, text in map(_entry, log):
                if level == "ERROR":
                    errors.append(text)
                elif level == "WARN" or text.startswith("notice: "):
                    warn([text.removeprefix("notice: ")])
                elif verbose:
                    print(text, file=sys.stderr, flush=True)
        except BaseException:
            # A study saves its state on this signal.
            child.terminate()
            raise
        finally:
            log.close()
            talk.join()
    if child.returncode != 0:
        message = "\n".join(errors).removeprefix("error: ") or f"the command ended with status {child.returncode}"
        raise (ValueError if child.returncode == _BAD_INPUT else RuntimeError)(message)
    return output[-1].decode()


def _entry(line: bytes) -> tuple[str, str]:
    """A log line's level and text. A mistake in the flags comes as plain text."""
    try:
        entry = json.loads(line)
    except ValueError:
        return "ERROR", line.decode(errors="replace").rstrip()
    details = [f"{key}={value}" for key, value in entry.items() if key not in ("timestamp", "level", "message")]
    return entry["level"], " ".join([entry.get("message", ""), *details])
