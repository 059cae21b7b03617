"""Read WordNet 3's database files."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

# The lexicographer files of acts, communications, events and processes.
_ACTS_AND_EVENTS = (4, 10, 11, 22)


class Synset(NamedTuple):
    file: int
    """The lexicographer file, which is a broad class such as person or place."""
    lemmas: list[str]
    parent: str
    is_name: bool


@dataclass(frozen=True)
class WordNet:
    folder: Path

    def lines(self, name: str) -> list[list[str]]:
        """The licence stands in the lines that start with a space."""
        lines = (self.folder / name).read_text("utf-8").splitlines()
        return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]

    def words(self, part: str) -> set[str]:
        return {cells[0] for cells in self.lines(f"index.{part}")}

    def exceptions(self, part: str) -> dict[str, str]:
        """Irregular forms, each with its first base form."""
        return {cells[0]: cells[1] for cells in self.lines(f"{part}.exc")}

    def synsets(self, part: str = "noun") -> dict[str, Synset]:
        synsets = {}
        for cells in self.lines(f"data.{part}"):
            lemmas = [word.replace("_", " ") for word in cells[4 : 4 + 2 * int(cells[3], 16) : 2]]
            parents = (cells[at + 1] for at, cell in enumerate(cells) if cell in ("@", "@i"))
            synsets[cells[0]] = Synset(int(cells[1]), lemmas, next(parents, ""), "@i" in cells)
        return synsets

    def synonyms(self) -> Iterator[list[str]]:
        for part in ("noun", "verb", "adj", "adv"):
            yield from (synset.lemmas for synset in self.synsets(part).values())

    def derived_nouns(self) -> defaultdict[str, set[str]]:
        """For each verb, the nouns for its act or its event, such as "arrival" and "death"."""
        nouns, verbs, derived = self.synsets(), self.synsets("verb"), defaultdict(set)
        for cells in self.lines("data.verb"):
            for at in (at for at, cell in enumerate(cells) if cell == "+" and cells[at + 2] == "n"):
                noun, own, other = nouns[cells[at + 1]], cells[at + 3][:2], cells[at + 3][2:]
                if noun.file in _ACTS_AND_EVENTS:
                    derived[verbs[cells[0]].lemmas[int(own, 16) - 1]].add(
                        noun.lemmas[int(other, 16) - 1]
                    )
        return derived
