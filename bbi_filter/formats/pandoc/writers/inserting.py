"""Putting inlines at places of a manuscript."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from bbi_filter.formats.pandoc.ast import AstManuscript
from bbi_filter.formats.pandoc.inlines import AstPassage, Point, find_points
from bbi_filter.formats.pandoc.joining import split_words
from bbi_filter.formats.pandoc.nodes import Holder, Node, node, raw_block, raw_inline
from bbi_filter.formats.pandoc.writers.clearing import TERM_CLASS, clear_marks
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.model.index import Place
from bbi_filter.model.manuscript import VERBATIM, Role
from bbi_filter.rendering.locators import anchor_of

# The limit is for scripts that have no spaces.
_REST_OF_WORD = re.compile(r"[^\s–—\ufffc]{0,40}(?![^\s–—\ufffc])")
# Those in which the end of a range can stand between blocks, and takes no room there.
_BETWEEN_BLOCKS = ("latex", "typst", "openxml")


class _Site(NamedTuple):
    """A stretch of a list of inlines: the term, or just a point."""

    holder: Holder
    start: Point
    end: Point


_FindSites = Callable[[AstPassage, list[Place]], Iterable[_Site]]


def add_raw(job: Job, language: str, sources: Iterable[tuple[Place, str]]) -> None:
    """Put raw text at each place."""
    by_place: dict[Place, list[str]] = defaultdict(list)
    for place, source in sources:
        by_place[place].append(source)
    manuscript, nodes, blocks = job.manuscript, {}, []
    for place, parts in by_place.items():
        if language in _BETWEEN_BLOCKS and manuscript.after_display(place):
            holder, position = manuscript.closings[place.passage]
            block = raw_block(language, "".join(parts))
            blocks.append((_Site(holder, (position, 0), (position, 0)), block))
        else:
            nodes[place] = raw_inline(language, "".join(parts))
    _insert([*_sites(manuscript, nodes, _after_words), *blocks])


def replace_marks(job: Job, language: str, sources: Iterable[tuple[Place, str]]) -> None:
    """Put raw text at each place, and take out the author's marks, for which it also stands."""
    add_raw(job, language, sources)
    clear_marks(job.manuscript.mark_nodes)


def add_anchors(job: Job) -> dict[Place, Node]:
    """Wrap each locator's term in a Span that links can name, and return the Spans."""
    lengths: dict[Place, int] = defaultdict(int)
    for locator in job.locators():
        lengths[locator.place] = max(locator.length, lengths[locator.place])
    spans: dict[Place, Node] = {
        at: {"t": "Span", "c": [[anchor_of(at), [TERM_CLASS], []], []]} for at in lengths
    }
    _insert(_sites(job.manuscript, spans, lambda passage, places: _terms(passage, places, lengths)))
    return spans


def _insert(additions: Iterable[tuple[_Site, Node]]) -> None:
    """No list changes until every site in it is known."""
    edits: dict[Holder, list[tuple[_Site, Node]]] = defaultdict(list)
    for site, added in additions:
        edits[site.holder].append((site, added))
    for holder, insertions in edits.items():
        holder.nodes[:] = _rebuilt(holder.nodes, sorted(insertions, key=lambda pair: pair[0].end))


def _sites(
    manuscript: AstManuscript, nodes: Mapping[Place, Node], find: _FindSites
) -> Iterator[tuple[_Site, Node]]:
    authors = {mark.place: found for found in manuscript.mark_nodes for mark in found.marks}
    in_text: list[tuple[Place, Node]] = []
    for place, safe in _safe_places(manuscript, sorted(nodes)):
        found, role = authors.get(place), manuscript.passages[place.passage].role
        # A figure floats away from the text after it, so the author's own spot is the better one.
        if found and (not safe or (place.offset and role & (Role.CAPTION | Role.EXCLUDED))):
            point, block = (found.position + 1, 0), found.node["t"] == "RawBlock"
            added = node("Plain", [nodes[place]]) if block else nodes[place]
            yield _Site(found.holder, point, point), added
        elif safe:
            in_text.append((safe, nodes[place]))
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
        # Places that the last search passed over share its result, which keeps the time linear.
        beyond = (safe and safe < place) or manuscript.after_display(place)
        if beyond or passage.section != searched:
            searched, safe = passage.section, manuscript.next_markable(place)
        yield place, safe


def _after_words(passage: AstPassage, places: list[Place]) -> Iterator[_Site]:
    """Past the word's punctuation and emphasis: a mark inside them would upset TeX's kerning."""
    runs, spaces, offsets = passage.runs, {}, []
    for _, offset in places:
        rest = _REST_OF_WORD.match(passage.text, offset)
        end = rest.end() if rest else offset
        following = runs[min(passage.run_at(end + 1), len(runs) - 1)]
        holding = runs[min(passage.run_at(end), len(runs) - 1)]
        if following.start == end and following.markable and passage.text[end] == " ":
            spaces[end] = following.holder, (following.first, 0)
        elif not (holding.markable and holding.start < end <= holding.end):
            end = offset
        offsets.append(end)
    points = find_points(passage, set(offsets) - spaces.keys()) | spaces
    return (_Site(holder, point, point) for holder, point in map(points.__getitem__, offsets))


def _terms(
    passage: AstPassage, places: list[Place], lengths: Mapping[Place, int]
) -> Iterator[_Site]:
    """As much of each term as lies, unbroken, in the list that holds its end."""
    stretches = []
    for place in places:
        start, position = place.offset - lengths.get(place, 0), passage.run_at(place.offset)
        run = passage.runs[position]
        while start < run.start and position:
            before = passage.runs[position - 1]
            if before.holder is not run.holder or before.last != run.first:
                break
            position -= 1
            run = passage.runs[position]
        stretches.append((run, start, place.offset))
    inner = (start for run, start, _ in stretches if start > run.start)
    points = find_points(passage, [*inner, *(place.offset for place in places)])
    for run, start, end in stretches:
        whole = start <= run.start or (run.role & VERBATIM and start < end)
        first = (run.first, 0) if whole else points[start][1]
        yield _Site(run.holder, first, points[end][1])


def _rebuilt(holder: list[Node], insertions: list[tuple[_Site, Node]]) -> list[Node]:
    result, done = [], (0, 0)
    for site, added in insertions:
        start = max(site.start, done)
        result += _between(holder, done, start)
        term = split_words(_between(holder, start, site.end))
        if term and term[0]["t"] in ("Space", "SoftBreak"):
            result.append(term.pop(0))
        if term:
            added["c"][1] = term
        result.append(added)
        done = site.end
    return result + _between(holder, done, (len(holder), 0))


def _between(holder: list[Node], start: Point, end: Point) -> list[Node]:
    if start >= end:
        return []
    (first, skipped), (last, kept) = start, end
    nodes = holder[first : last + bool(kept)]
    if kept and first == last:
        return [nodes[0] | {"c": nodes[0]["c"][skipped:kept]}]
    if kept:
        nodes[-1] = nodes[-1] | {"c": nodes[-1]["c"][:kept]}
    if skipped:
        nodes[0] = nodes[0] | {"c": nodes[0]["c"][skipped:]}
    return nodes
