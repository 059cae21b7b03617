"""Putting inlines at places of a manuscript."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from bbi_filter.formats.pandoc.ast import AstManuscript, MarkNode
from bbi_filter.formats.pandoc.inlines import Spot, find_spots
from bbi_filter.formats.pandoc.joining import JOINT
from bbi_filter.formats.pandoc.nodes import Node
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.nodes import node, raw_inline
from bbi_filter.model.index import Place
from bbi_filter.model.manuscript import VERBATIM, Passage, Role
from bbi_filter.rendering.locators import anchor_of

TERM_CLASS = "bbi-term"

# The limit is for scripts that have no spaces.
_REST_OF_WORD = re.compile(r"[^\s–—\ufffc]{0,40}(?![^\s–—\ufffc])")

_Point = tuple[int, int]
"""A node's position in its list, and how many of its characters precede the point."""


class _Site(NamedTuple):
    """A stretch of a list of inlines: the term, or just a point."""

    holder: list[Node]
    start: _Point
    end: _Point


_Finder = Callable[[Passage, list[Place]], Iterable[_Site]]


def add_raw(job: Job, language: str, sources: Iterable[tuple[Place, str]]) -> None:
    """Put raw text at each place."""
    by_place: dict[Place, list[str]] = defaultdict(list)
    for place, source in sources:
        by_place[place].append(source)
    nodes = {place: raw_inline(language, "".join(parts)) for place, parts in by_place.items()}
    _insert(job.manuscript, nodes, _after_words)


def add_anchors(job: Job) -> None:
    """Wrap each locator's term in a Span that links can name."""
    lengths: dict[Place, int] = defaultdict(int)
    for locator in job.locators():
        lengths[locator.place] = max(locator.length, lengths[locator.place])
    spans = {at: {"t": "Span", "c": [[anchor_of(at), [TERM_CLASS], []], []]} for at in lengths}
    _insert(job.manuscript, spans, lambda passage, places: _terms(passage, places, lengths))


def _insert(manuscript: AstManuscript, nodes: Mapping[Place, Node], find: _Finder) -> None:
    """No list changes until every site in it is known."""
    edits: dict[int, list[tuple[_Site, Node]]] = defaultdict(list)
    for site, added in _sites(manuscript, nodes, find):
        edits[id(site.holder)].append((site, added))
    for insertions in edits.values():
        holder = insertions[0][0].holder
        holder[:] = _rebuilt(holder, sorted(insertions, key=lambda pair: pair[0].end))


def _sites(
    manuscript: AstManuscript, nodes: Mapping[Place, Node], find: _Finder
) -> Iterator[tuple[_Site, Node]]:
    authors = {mark.place: found for found in manuscript.mark_nodes for mark in found.marks}
    in_text: list[tuple[Place, Node]] = []
    beside_marks: list[tuple[MarkNode, Node]] = []
    for place, safe in _safe_places(manuscript, sorted(nodes)):
        found, role = authors.get(place), manuscript.passages[place.passage].role
        # A figure floats away from the text after it, so the author's own spot is the better one.
        if found and (not safe or (place.offset and role & (Role.CAPTION | Role.EXCLUDED))):
            beside_marks.append((found, nodes[place]))
        elif safe:
            in_text.append((safe, nodes[place]))
    yield from _after_marks(beside_marks)
    in_text.sort(key=lambda pair: pair[0])
    for number, group in groupby(in_text, key=lambda pair: pair[0].passage):
        places, added_nodes = zip(*group, strict=True)
        yield from zip(find(manuscript.passages[number], list(places)), added_nodes, strict=True)


def _safe_places(
    manuscript: AstManuscript, places: list[Place]
) -> Iterator[tuple[Place, Place | None]]:
    """For each of these ascending places, the nearest that can take a mark, if there is one."""
    searched, safe = -1, None
    for place in places:
        passage = manuscript.passages[place.passage]
        position = passage.run_at(place.offset)
        runs = passage.runs[position : position + 1]
        if any(run.markable and run.start < place.offset for run in runs):
            yield place, place
            continue
        # One search answers for all the places that it passes over.
        if passage.section != searched or (safe and safe < place):
            searched, safe = passage.section, manuscript.markable_place(place)
        yield place, safe


def _after_marks(additions: list[tuple[MarkNode, Node]]) -> Iterator[tuple[_Site, Node]]:
    holders = {id(found.holder): found.holder for found, _ in additions}.values()
    following = {id(each): (n, 0) for holder in holders for n, each in enumerate(holder, 1)}
    for found, added in additions:
        point, block = following[id(found.node)], found.node["t"] == "RawBlock"
        yield _Site(found.holder, point, point), node("Plain", [added]) if block else added


def _point(spot: Spot) -> _Point:
    return (spot.position + 1, 0) if spot.characters is None else (spot.position, spot.characters)


def _spots(passage: Passage, offsets: Iterable[int]) -> dict[int, Spot]:
    ascending = sorted(set(offsets))
    return dict(zip(ascending, find_spots(passage, ascending), strict=True))


def _after_words(passage: Passage, places: list[Place]) -> Iterator[_Site]:
    """Past the word's punctuation and emphasis: a mark inside them would upset TeX's kerning."""
    runs, spaces, offsets = passage.runs, {}, []
    for _, offset in places:
        rest = _REST_OF_WORD.match(passage.text, offset)
        end = rest.end() if rest else offset
        following = runs[min(passage.run_at(end + 1), len(runs) - 1)]
        holding = runs[min(passage.run_at(end), len(runs) - 1)]
        if following.start == end and following.markable and passage.text[end] == " ":
            spaces[end] = Spot(following.origin.inlines, following.origin.first, 0)
        elif not (holding.markable and holding.start < end <= holding.end):
            end = offset
        offsets.append(end)
    spots = _spots(passage, set(offsets) - spaces.keys()) | spaces
    for offset in offsets:
        yield _Site(spots[offset].inlines, _point(spots[offset]), _point(spots[offset]))


def _terms(passage: Passage, places: list[Place], lengths: Mapping[Place, int]) -> Iterator[_Site]:
    """As much of each term as lies, unbroken, in the list that holds its end."""
    stretches = []
    for place in places:
        start, position = place.offset - lengths.get(place, 0), passage.run_at(place.offset)
        run = passage.runs[position]
        while start < run.start and position:
            before = passage.runs[position - 1].origin
            if before.inlines is not run.origin.inlines or before.last != run.origin.first:
                break
            position -= 1
            run = passage.runs[position]
        stretches.append((run, start, place.offset))
    inner = (start for run, start, _ in stretches if start > run.start)
    spots = _spots(passage, [*inner, *(place.offset for place in places)])
    for run, start, end in stretches:
        whole = start <= run.start or (run.role & VERBATIM and start < end)
        first = (run.origin.first, 0) if whole else _point(spots[start])
        yield _Site(spots[end].inlines, first, _point(spots[end]))


def _rebuilt(holder: list[Node], insertions: list[tuple[_Site, Node]]) -> list[Node]:
    result, done = [], (0, 0)
    for site, added in insertions:
        start = max(site.start, done)
        result += _between(holder, done, start)
        term = _between(holder, start, site.end)
        if term and term[0]["t"] in ("Space", "SoftBreak"):
            result.append(term.pop(0))
        elif term and term[0]["t"] == "Str" and term[0]["c"].startswith(JOINT):
            result.append(_cut(JOINT))
            term[:1] = _between(term[:1], (0, 1), (0, len(term[0]["c"])))
        if term:
            added["c"][1] = term
        result.append(added)
        done = site.end
    return result + _between(holder, done, (len(holder), 0))


def _between(holder: list[Node], start: _Point, end: _Point) -> list[Node]:
    if start >= end:
        return []
    (first, skipped), (last, kept) = start, end
    nodes = holder[first : last + bool(kept)]
    if kept and first == last:
        return [_cut(nodes[0]["c"][skipped:kept])]
    if kept:
        nodes[-1] = _cut(nodes[-1]["c"][:kept])
    if skipped:
        nodes[0] = _cut(nodes[0]["c"][skipped:])
    return nodes


def _cut(text: str) -> Node:
    """Part of the author's words, joints and all."""
    return {"t": "Str", "c": text}
