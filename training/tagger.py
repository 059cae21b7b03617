"""Distil a full spaCy pipeline into one small tagger whose labels are bbi's word classes."""

import random
import shutil
from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_model_from_config
from thinc.api import fix_random_seed

from bbi_filter.manuscript import Manuscript, Role
from bbi_filter.terms.tagging import masked
from bbi_filter.terms.tags import tag_of

WORDS = {"en": 1_400_000, "de": 450_000}
LEARNING_RATES = (0.004, 0.003, 0.0015, 0.0005)
WIDTH, BATCH = 32, 16
MODEL = {
    "@architectures": "spacy.Tagger.v2",
    "tok2vec": {
        "@architectures": "spacy.Tok2Vec.v2",
        "embed": {
            "@architectures": "spacy.MultiHashEmbed.v2",
            "width": WIDTH,
            "attrs": ["NORM", "SUFFIX", "SHAPE"],
            "rows": [16000, 2500, 500],
            "include_static_vectors": False,
        },
        "encode": {
            "@architectures": "spacy.MaxoutWindowEncoder.v2",
            "width": WIDTH,
            "depth": 2,
            "window_size": 1,
            "maxout_pieces": 2,
        },
    },
}
Lesson = tuple[list[str], list[bool], list[str]]


def train_tagger(books: Sequence[Manuscript], language: str, teacher: str, folder: Path) -> float:
    """Write the pipeline to `folder`. Returns its agreement with the teacher on unseen text."""
    fix_random_seed(0)
    nlp = spacy.blank(language, config={"nlp": {"batch_size": 64}})
    nlp.add_pipe("tagger", config={"model": MODEL})
    lessons = _teach(_sample(books, WORDS[language]), spacy.load(teacher))
    examples = [_example(nlp, lesson) for lesson in lessons]
    held_out, taught = examples[:500], examples[500:]
    optimizer = nlp.initialize(lambda: taught)
    for rate in LEARNING_RATES:
        optimizer.learn_rate = rate
        random.shuffle(taught)
        for start in range(0, len(taught), BATCH):
            nlp.update(taught[start : start + BATCH], sgd=optimizer, drop=0.05)
    agreement = float(nlp.evaluate(held_out)["tag_acc"])
    _save(nlp, folder)
    return agreement


def _sample(books: Sequence[Manuscript], words: int) -> list[str]:
    """An equal share of words from each book, shuffled."""
    texts = []
    for book in books:
        wanted = words // len(books)
        for passage in random.sample(book.passages, len(book.passages)):
            text = masked(passage)
            if wanted > 0 and 3 < len(text) < 3000 and not passage.role & Role.EXCLUDED:
                texts.append(text)
                wanted -= text.count(" ") + 1
    random.shuffle(texts)
    return texts


def _teach(texts: Sequence[str], teacher: Language) -> list[Lesson]:
    return [
        ([t.text for t in doc], [bool(t.whitespace_) for t in doc], [tag_of(t).name for t in doc])
        for doc in teacher.pipe(texts, batch_size=32, disable=["parser", "lemmatizer"])
    ]


def _example(nlp: Language, lesson: Lesson) -> Example:
    words, spaces, tags = lesson
    return Example(Doc(nlp.vocab, words, spaces), Doc(nlp.vocab, words, spaces, tags=tags))


def _save(trained: Language, folder: Path) -> None:
    """Move the weights to a fresh pipeline, whose vocabulary holds no word of the corpus."""
    nlp = load_model_from_config(trained.config)
    nlp.from_bytes(trained.to_bytes(exclude=["vocab"]), exclude=["vocab"])
    nlp.meta.update(name="bbi_tagger", version="1.0.0", bbi_tags=True)
    shutil.rmtree(folder, ignore_errors=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(folder)
