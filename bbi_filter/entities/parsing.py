"""Noun chunks and named entities from a full spaCy pipeline."""

from collections.abc import Iterator, Sequence

import numpy as np

from bbi_filter.analysis.arrays import distinct
from bbi_filter.analysis.pipelines import ask, fingerprint, load_pipeline
from bbi_filter.analysis.tags import ENTITIES
from bbi_filter.analysis.words import Words
from bbi_filter.entities.phrases import Spans
from bbi_filter.errors import InputError
from bbi_filter.progress import progress

_COMPONENT = {"chunks": "parser", "entities": "ner"}


def parsed_spans(words: Words, kind: str, pipeline: str) -> Spans:
    """The words that each of the pipeline's `chunks` or `entities` touches."""
    numbers, owner = distinct(words.passage)
    passages = [words.manuscript.passages[number] for number in numbers.tolist()]
    analyser = (kind.encode() + fingerprint(pipeline))[:64]
    start, end = ask(passages, analyser, lambda new: _parse(new, kind, pipeline), 2)
    base = np.cumsum([0, *(len(passage.text) + 1 for passage in passages)])[owner]
    first = np.searchsorted(base + words.end, start, "right")
    return first, np.searchsorted(base + words.start, end) - 1


def _parse(texts: Sequence[str], kind: str, pipeline: str) -> Iterator[bytes]:
    nlp = load_pipeline(pipeline)
    if _COMPONENT[kind] not in nlp.pipe_names or (
        kind == "chunks" and not nlp.vocab.get_noun_chunks
    ):
        raise InputError(
            f"the spaCy pipeline {pipeline} cannot find {kind}. "
            "Set `pipeline` to a full one, or choose other `candidates`."
        )
    unused = {"lemmatizer", *_COMPONENT.values()} - {_COMPONENT[kind]}
    docs = nlp.pipe(texts, batch_size=64, disable=[n for n in nlp.pipe_names if n in unused])
    for doc in progress(docs, f"Finding {kind}", len(texts)):
        names = (entity for entity in doc.ents if entity.label_ in ENTITIES)
        spans = doc.noun_chunks if kind == "chunks" else names
        yield np.array([(span.start_char, span.end_char) for span in spans], "<u2").tobytes()
