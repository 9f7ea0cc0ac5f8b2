"""How a long job reports its progress and learns that it is cancelled."""

from collections.abc import Callable

# Called with (what is happening, done, total); total is 0 when unknown. It may raise Cancelled.
Progress = Callable[[str, int, int], None]


def quiet(step: str, done: int, total: int) -> None:
    """Report nothing."""
