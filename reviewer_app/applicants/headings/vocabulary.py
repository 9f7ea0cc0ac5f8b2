"""Sets of words and phrases, and whether they account for every word of a heading."""

from collections.abc import Iterator, Sequence
from functools import cached_property

Words = Sequence[str]

_LONGEST_PHRASE = 4


def singular(word: str) -> str:
    if len(word) < 4 or word.endswith("ss"):
        return word
    return f"{word[:-3]}y" if word.endswith("ies") else word.removesuffix("s")


class Vocabulary:
    """Phrases are parted by spaces, and their words by “_”. Plurals count as singulars."""

    def __init__(self, *lists: str | Vocabulary) -> None:
        self._lists = lists

    @cached_property
    def phrases(self) -> frozenset[tuple[str, ...]]:
        phrases: set[tuple[str, ...]] = set()
        for each in self._lists:
            if isinstance(each, Vocabulary):
                phrases |= each.phrases
            else:
                phrases |= {tuple(map(singular, phrase.split("_"))) for phrase in each.split()}
        return frozenset(phrases)

    def is_in(self, words: Words) -> bool:
        plain = tuple(map(singular, words))
        unnumbered = tuple(word for word in plain if not word.isdigit())  # “Test 1 Score”
        return any(
            any(self._ends(each, start))
            for each in {plain, unnumbered}
            for start in range(len(each))
        )

    def has_word(self, word: str) -> bool:
        return singular(word) in self._words

    def covers(self, words: Words) -> bool:
        """Tell whether the words are nothing but these phrases and numbers."""
        plain = tuple(map(singular, words))
        return self._covers(plain) or self._covers(tuple(w for w in plain if not w.isdigit()))

    def _covers(self, plain: tuple[str, ...]) -> bool:
        reached = {0}
        for start, word in enumerate(plain):
            if start in reached:
                reached.update(self._ends(plain, start), [start + 1] if word.isdigit() else ())
        return len(plain) in reached

    def parted(self, words: Words) -> list[str]:
        """Return the words with any that were typed as one, such as “highschoolgpa”, apart."""
        return [piece for word in words for piece in self._pieces(word) or (word,)]

    def _pieces(self, word: str) -> tuple[str, ...]:
        if self.has_word(word):
            return (word,)
        # Shorter pieces would spell almost any word.
        for cut in range(len(word) - 3, 2, -1) if len(word) < 30 else ():
            if self.has_word(word[:cut]) and (rest := self._pieces(word[cut:])):
                return (word[:cut], *rest)
        return ()

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(word for phrase in self.phrases for word in phrase)

    def _ends(self, words: tuple[str, ...], start: int) -> Iterator[int]:
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            if words[start:end] in self.phrases:
                yield end
