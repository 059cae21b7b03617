"""DocBook: `indexterm` elements, and an empty `index` for the stylesheets to fill."""

from bbi_filter.formats.pandoc.nodes import Node, raw_block
from bbi_filter.formats.pandoc.writers.inserting import replace_marks
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.placing import Slot, place_indexes
from bbi_filter.model.index import Heading, Kind, Mark, Piece, Style, at_most, joined
from bbi_filter.rendering.printed import PrintedIndex
from bbi_filter.rendering.spelling import as_xml

_LEVELS = ("primary", "secondary", "tertiary")
_STYLES = {Style.ITALIC: "emphasis", Style.CODE: "literal"}


def add_marks(job: Job) -> None:
    terms = ((mark.place, _term(job, mark, name)) for mark, name in job.all_marks())
    replace_marks(job, "docbook", terms)


def add_indexes(job: Job) -> None:
    def write(index: PrintedIndex, slot: Slot) -> list[Node]:
        identifier = slot.header["c"][1][0] if slot.header else slot.identifier
        pairs = _pairs({_id(job): identifier, "type": index.name})
        xml = f"<index{pairs}><title>{as_xml(index.title)}</title></index>"
        return [*slot.headnote, raw_block("docbook", xml)]

    place_indexes(job, job.by_anchor(), write)


def _id(job: Job) -> str:
    return "id" if job.format == "docbook4" else "xml:id"


def _term(job: Job, mark: Mark, range_name: str) -> str:
    if mark.kind is Kind.CLOSE:
        return f'<indexterm class="endofrange" startref="{range_name}"/>'
    pairs = {
        "class": "startofrange" * bool(range_name),
        _id(job): range_name,
        "significance": "preferred" * mark.principal,
        "type": mark.index,
    }
    inside = [_element(*pair) for pair in zip(_LEVELS, at_most(3, mark.levels), strict=False)]
    if mark.target:
        inside.append(_element(mark.kind.replace("-", ""), Heading(joined(mark.target))))
    return f"<indexterm{_pairs(pairs)}>{''.join(inside)}</indexterm>"


def _element(tag: str, heading: Heading) -> str:
    key = {"sortas": heading.sort * (heading.sort != heading.text)}
    return f"<{tag}{_pairs(key)}>{''.join(map(_text, heading.pieces))}</{tag}>"


def _text(piece: Piece) -> str:
    tag = _STYLES.get(piece.style)
    return f"<{tag}>{as_xml([piece])}</{tag}>" if tag else as_xml([piece])


def _pairs(pairs: dict[str, str]) -> str:
    return "".join(f' {key}="{as_xml(value)}"' for key, value in pairs.items() if value)
