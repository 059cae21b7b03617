"""bbi among panflute's filters: `panflute-filters: [bbi_filter.panfl]` with `--filter panfl`."""

import io
import json
import logging
import sys

import panflute

from bbi_filter.api import InputError, index_document


def main(doc: panflute.Doc) -> panflute.Doc:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("bbi_filter").setLevel(logging.INFO)
    document = json.loads(json.dumps(doc.to_json()))  # `to_json` leaves tuples in it.
    try:
        index_document(document, doc.format)
    except InputError as error:
        sys.exit(str(error))
    # panfl ignores what a filter returns.
    doc.content = list(panflute.load(io.StringIO(json.dumps(document))).content)
    return doc
