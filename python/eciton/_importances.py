"""Importances that are measured only if they are asked for, since that takes about as long as the fit."""

from collections.abc import Callable
from functools import cached_property
from typing import Any


class Importances:
    def __init__(self, measure: Callable[[], list[float] | None]) -> None:
        self._measure = measure

    @cached_property
    def shares(self) -> list[float] | None:
        return self._measure()

    def __getstate__(self) -> dict[str, Any]:
        """Measuring needs training rows, which a pickle must not hold."""
        return {"shares": self.shares}
