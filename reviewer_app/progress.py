"""How a long job reports its progress and learns that it is cancelled."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

# Called with (what is happening, done, total); total is 0 when unknown. It may raise Cancelled.
Progress = Callable[[str, int, int], None]


def quiet(step: str, done: int, total: int) -> None:
    """Report nothing."""


def in_batches(
    items: Sequence[T], size: int, step: str, progress: Progress
) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), size):
        progress(step, start, len(items))
        yield items[start : start + size]
