"""The parameters of the three published methods. docs/methods.md explains each."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1, le=1_000_000)]
CandidateClass = Literal[
    "ngrams",
    "nouns",
    "adjectives",
    "nouns-and-adjectives",
    "merged",
    "merged-and-parts",
    "merged-and-nouns",
    "chunks",
    "capitals",
    "entities",
    "wu",
    "phrases",
]
Segmenter = Literal["none", "sentences", "paragraphs", "symmetric", "texttiling", "sections"]
Ranker = Literal["position", "tfidf", "likelihood", "textrank"]
Aggregation = Literal["max", "sum", "top-score", "top-position"]

THESIS_RATIO = 0.00372
"""Main headings for each word, in the books that Parzonka measured."""


class WuSettings(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    context: Literal["sentence", "paragraph"] = "sentence"
    title_weight: Share = 0.5  # λ1
    distance_weight: Share = 0.3  # λ2
    length_weight: Share = 0.2  # λ3
    least_weight: Share = 0.01  # ω0
    least_indexability: Share = 0.01  # S0
    widest_gap: Count | None = None  # σ0
    ratio: Share = 0.0042
    frequency_scale: Literal["log", "linear"] = "log"
    pmi_count: Count = 5

    # With `knowledge` only
    shortlist: Count = 1500
    snippets: Annotated[int, Meta(ge=1, le=50)] = 10
    contact: Annotated[str, Meta(pattern=r"^[ -~]*\Z")] = ""
    requests_per_minute: Count | None = None
    timeout: Annotated[float, Meta(gt=0, le=600)] = 30
    retries: Annotated[int, Meta(ge=0, le=10)] = 4


class SegmentsSettings(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    candidates: CandidateClass = "nouns"
    segmenter: Segmenter = "sentences"
    ranker: Ranker = "tfidf"
    aggregation: Aggregation = "max"
    ratio: Share = THESIS_RATIO

    sentences: Count = 15
    parts: Count = 2
    level: Count | None = None
    tiling_step: Count = 20
    tiling_window: Annotated[int, Meta(ge=1, le=2000)] = 120
    collection: str = ""
    window: Annotated[int, Meta(ge=2, le=50)] = 2
    weighted: bool = True


class SkeeftSettings(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    variant: Literal["paper", "program"] = "program"
    candidates: Literal["teeft", CandidateClass] = "teeft"
    weight: Literal["count", "share", "specificity"] = "count"
    parts: Literal["sections", "paragraphs"] = "sections"
    level: Count | None = None
    merge: Literal["mean", "max", "sum"] = "mean"
    ratio: Share = THESIS_RATIO
