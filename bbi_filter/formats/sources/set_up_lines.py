"""Keep each set-up line where it stands, since the author may have moved it there."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from bbi_filter.formats.sources.edits import Insertion
from bbi_filter.formats.sources.ownership import is_line, key_of, lead_of
from bbi_filter.formats.sources.source import LINE_END, Source


class _Spot(NamedTuple):
    source: Source
    at: int
    rank: int
    """The order among the lines at one offset."""
    lead: str
    """The line ends that part the first of those lines from the text before."""


def keep_positions(
    insertions: Mapping[Source, list[Insertion]], sources: Iterable[Source]
) -> dict[Source, list[Insertion]]:
    """The same insertions. A new line goes with the next of its group, or else with the last."""
    standing = {
        key_of(text): _Spot(source, at, rank, lead_of(text))
        for source in sources
        for rank, (at, text) in enumerate(source.removed)
        if source.writable and is_line(text)
    }
    placed: dict[Source, list[Insertion]] = defaultdict(list)
    lines: dict[tuple[Source, int], list[tuple[_Spot, str]]] = defaultdict(list)
    for source, rows in insertions.items():
        placed[source] += [row for row in rows if row.mark or not is_line(row.text)]
        set_up = (row for row in rows if is_line(row.text) and not row.mark)
        for at, group in groupby(set_up, lambda row: row.at):
            texts = [row.text for row in group]
            spots = [standing.get(key_of(text)) for text in texts]
            for number, text in enumerate(texts):
                near = filter(None, [*spots[number:], *reversed(spots[:number])])
                spot = next(near, _Spot(source, at, 0, lead_of(texts[0])))
                lines[spot.source, spot.at].append((spot, text.lstrip("\r\n")))
    for (source, at), together in lines.items():
        leads = [max(spot.lead for spot, _ in together), *[""] * len(together)]
        together.sort(key=lambda line: line[0].rank)
        for lead, (_, text) in zip(leads, together, strict=False):
            placed[source].append(Insertion(at, lead + LINE_END.sub(source.newline, text)))
    return placed
