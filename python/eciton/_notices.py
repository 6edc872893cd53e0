"""What the command prints as notices."""

import sys
import warnings
from collections.abc import Iterable


class Notice(UserWarning):
    """What a careful analyst would want to know of the data or the settings."""

    __module__ = "eciton"


def warn(notices: Iterable[str], category: type[Warning] = Notice) -> None:
    """Each warning points at the line that called this package."""
    for notice in notices:
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        warnings.warn(notice, category, stacklevel=level)
