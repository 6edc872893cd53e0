"""Writes a file whole or not at all."""

import os
import shutil
import uuid
from pathlib import Path

from ._plain import StrPath


def write(path: StrPath, content: bytes) -> None:
    """An old file is replaced whole or not at all, so that a full disk does not cost it."""
    if not os.path.isfile(path):
        Path(path).write_bytes(content)
        return
    old = Path(path).resolve()
    draft = old.with_name(f".eciton-{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content)
        shutil.copymode(old, draft)
        draft.replace(old)
    finally:
        draft.unlink(missing_ok=True)
