"""What the command prints as notices."""

import warnings
from collections.abc import Iterable


class Notice(UserWarning):
    """What a careful analyst would want to know of the data or the settings."""

    __module__ = "eciton"


def warn(notices: Iterable[str], depth: int = 1) -> None:
    """`depth` counts the package's functions between the user's line and this one."""
    for notice in notices:
        warnings.warn(notice, Notice, stacklevel=depth + 2)
