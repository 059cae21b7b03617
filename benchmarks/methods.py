"""Fill the tables of docs/comparison.md: python -m benchmarks.methods CORPUS [PART]...

CORPUS holds the folders train, dev and thesis. Each part is saved as it ends. With no PART, all
are done.
"""

import logging
import re
from pathlib import Path

import click

from benchmarks.comparison import ablations, side_by_side, thesis

PAGE = Path(__file__).parent.parent / "docs" / "comparison.md"
PARTS = {
    "methods": side_by_side.methods,
    "yake": side_by_side.yake,
    "time": side_by_side.whole_command,
    "thesis": thesis.tables,
    "wu": ablations.context_weight,
    "skeeft": ablations.skeeft_variants,
}


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(corpus: Path, parts: tuple[str, ...]) -> None:
    logging.getLogger("bbi_filter").setLevel(logging.ERROR)
    for part in parts or PARTS:
        tables = PARTS[part](corpus)
        page = PAGE.read_text("utf-8")
        for name, rows in tables.items():
            lines = ["| " + " | ".join(map(_cell, row)) + " |" for row in rows]
            page = _filled(page, name, lines)
            click.echo("\n".join([name, *lines]))
        PAGE.write_text(page, "utf-8")


def _cell(value: object) -> str:
    return f"{value:.1f}" if isinstance(value, float) else str(value)


def _filled(page: str, name: str, lines: list[str]) -> str:
    """In the table under `<!-- name -->`, replace the rows that start with the same cell."""
    table = re.search(rf"<!-- {re.escape(name)} -->\n\n.*\n.*\n((?:\|.*\n)*)", page)
    if not table:
        raise click.ClickException(f"{PAGE} has no table under <!-- {name} -->")
    rows = {line.split("|")[1]: line + "\n" for line in [*table[1].splitlines(), *lines]}
    return page[: table.start(1)] + "".join(rows.values()) + page[table.end(1) :]


if __name__ == "__main__":
    main()
