"""Print the keywords of the text on standard input: python peers.py yake|pytextrank"""

import sys

PIPELINE = "en_core_web_sm"


def by_yake(text: str) -> list[str]:
    import yake

    return [phrase for phrase, _ in yake.KeywordExtractor(n=2).extract_keywords(text)]


def by_pytextrank(text: str) -> list[str]:
    import pytextrank  # noqa: F401 - registers the pipe
    import spacy

    nlp = spacy.load(PIPELINE)
    nlp.add_pipe("textrank")
    nlp.max_length = len(text) + 1
    return [phrase.text for phrase in nlp(text)._.phrases]


if __name__ == "__main__":
    extract = {"yake": by_yake, "pytextrank": by_pytextrank}[sys.argv[1]]
    print(*extract(sys.stdin.buffer.read().decode()), sep="\n")
