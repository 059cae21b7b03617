"""List the training books, with their licences, at the end of the models' notice."""

from collections.abc import Iterable
from pathlib import Path

from training.corpus import CorpusBook

_TITLE = "## The training books\n"


def write_books(notice: Path, books: Iterable[CorpusBook]) -> None:
    """Books under a licence come first, as those are the ones that ask for credit."""
    rows = [
        (book.title, ", ".join(book.authors), book.licence)
        for book in sorted(books, key=lambda book: (book.is_public_domain, book.title.casefold()))
    ]
    restricted = sum("-NC" in licence for _, _, licence in rows)
    table = [("Title", "By", "Licence"), ("---",) * 3, *rows]
    lines = (
        f"| {' | '.join(' '.join(c.replace('|', '/').split()) for c in row)} |" for row in table
    )
    summary = f"Of these {len(rows)} books, {restricted} are under a non-commercial (NC) licence."
    before = notice.read_text("utf-8").partition(_TITLE)[0]
    notice.write_text("\n".join([before + _TITLE, summary, "", *lines, ""]), "utf-8")
