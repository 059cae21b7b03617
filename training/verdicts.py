"""Model-labelled verdicts on the training books. `data/README.md` says how they were made."""

import csv
from collections import defaultdict
from pathlib import Path

DATA = Path(__file__).with_name("data")


def read_verdicts(name: str) -> defaultdict[str, dict[str, str]]:
    """By book, then by the name or line that was judged."""
    verdicts: defaultdict[str, dict[str, str]] = defaultdict(dict)
    with (DATA / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        for book, subject, verdict in list(csv.reader(file, delimiter="\t"))[1:]:
            verdicts[book][subject] = verdict
    return verdicts
