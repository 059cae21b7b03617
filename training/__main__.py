"""Rebuild the shipped models from a corpus: python -m training --help"""

import gc
import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import click

from bbi_filter.analysis.languages import rules_for
from bbi_filter.analysis.lexicon import Lexicon, frequencies, shipped_lexicon
from bbi_filter.config.settings import Settings
from bbi_filter.model.index import Mark
from bbi_filter.models import MODELS
from bbi_filter.pipeline import rank_terms
from bbi_filter.progress import progress
from bbi_filter.ranking.frequencies import DocumentFrequencies
from bbi_filter.ranking.result import Ranking
from bbi_filter.tools.evaluate.comparison import Comparison, means
from training import lemmas, lexicon, validation
from training.corpus import CorpusBook, find_books
from training.dataset import TECHNICAL, label_books
from training.names import NameTrainer
from training.notice import write_books
from training.pairs import train_pairs
from training.ranker import prepare
from training.real_index import IndexedText
from training.subheadings import OfferedBook, real_subheadings, train_subheadings
from training.tagger import sample, train_tagger
from training.usage import AuthorCounts
from training.verbs import verb_table
from training.wordnet import WordNet

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
WORDNET = click.option("--wordnet", type=FOLDER, required=True, help="WordNet 3's dict folder.")
_GERMAN_WEIGHT = 8
_ONE_ENGLISH_BOOK_IN = 8
_MOST_PHRASES = 400_000


@click.group(help=__doc__)
def main() -> None:
    gc.set_threshold(1_000_000)
    logging.getLogger("bbi_filter").setLevel(logging.ERROR)


@main.command("lemmas")
@WORDNET
def train_lemmas(wordnet: Path) -> None:
    """Build the tables of endings."""
    tables = {"en": lemmas.english_endings(WordNet(wordnet)), "de": lemmas.german_endings()}
    for language, table in tables.items():
        lemmas.save_endings(table, MODELS / language / "lemmas.npz")


@main.command()
@click.argument("folder", type=FOLDER)
@click.option("--language", type=click.Choice(["en", "de"]), required=True)
@click.option("--teacher", required=True, help="A full spaCy pipeline's name or folder.")
def tagger(folder: Path, language: str, teacher: str) -> None:
    """Distil a language's tagger."""
    books = [book.read() for book in find_books(folder, language)]
    trained, agreement = train_tagger(sample(books, language), teacher)
    trained.save(MODELS / language / "tagger.npz")
    click.echo(f"{agreement:.1%} of unseen words are tagged as the teacher tags them")


@main.command()
@WORDNET
@click.option("--teacher", required=True, help="An English spaCy pipeline with word vectors.")
def lexicons(wordnet: Path, teacher: str) -> None:
    """Build the lexicons, all but what the corpus adds."""
    Lexicon(frequencies(rules_for("de"))).save(MODELS / "de" / "lexicon.npz")
    english = Lexicon(frequencies(rules_for("en")), lexicon.dictionary(WordNet(wordnet)))
    replace(english, vectors=lexicon.vectors(teacher)).save(MODELS / "en" / "lexicon.npz")


@main.command()
@click.argument("english_folder", type=FOLDER)
@click.argument("german_folder", type=FOLDER)
@WORDNET
def names(english_folder: Path, german_folder: Path, wordnet: Path) -> None:
    """Train the models that tell who is who."""
    sources = [*find_books(english_folder, "en"), *find_books(german_folder, "de")]
    trainer = NameTrainer(list(map(IndexedText.of, sources)), WordNet(wordnet))
    trainer.train().save(MODELS / "names.npz")


@main.command()
@click.argument("folder", type=FOLDER)
@click.option("--validate", is_flag=True, help="Cross-validate by author, and write nothing.")
@click.option("--ablate", is_flag=True, help="Measure each group of features, and write nothing.")
def english(folder: Path, validate: bool, ablate: bool) -> None:
    """Train the English ranker."""
    books, known = list(label_books(find_books(folder, "en"))), shipped_lexicon(rules_for("en"))
    usage = AuthorCounts(
        ((book.book.family, book.usage()) for book in books),
        lambda counts: (counts[:, 0] > 3) | (counts[:, 4] > 1) | (counts[:, 1] > 0),
    )
    dataset = prepare(books, lambda book: replace(known, usage=usage.table(book.book.family)))
    if validate:
        _report(validation.cross_validate(dataset.train, validation.by_author(dataset.books)))
    if ablate:
        for group, only, without in validation.ablate(dataset):
            click.echo(f"{group:<12} alone {only:.1f}  without {without:.1f}")
    if not (validate or ablate):
        replace(known, usage=usage.table()).save(MODELS / "en" / "lexicon.npz")
        dataset.train(dataset.books).save(MODELS / "en" / "ranker.npz")


@main.command()
@click.argument("english_folder", type=FOLDER)
@click.argument("german_folder", type=FOLDER)
@click.option("--validate", is_flag=True, help="Leave out each German book, and write nothing.")
def general(english_folder: Path, german_folder: Path, validate: bool) -> None:
    """Train the ranker of all other languages, which knows how rare a word is and no more."""
    sources = [
        book
        for number, book in enumerate(find_books(english_folder, "en"))
        if number % (2 if book.genre in TECHNICAL else _ONE_ENGLISH_BOOK_IN) == 0
    ]
    books = [
        replace(book, emphasis=_GERMAN_WEIGHT if book.book.language == "de" else 1)
        for book in label_books([*sources, *find_books(german_folder, "de")])
    ]
    dataset = prepare(
        books, lambda book: Lexicon(shipped_lexicon(book.entities.words.rules).frequency)
    )
    if validate:
        _report(validation.cross_validate(dataset.train, validation.each_of(dataset.books, "de")))
    else:
        dataset.train(dataset.books).save(MODELS / "ranker.npz")


@main.command()
@click.argument("folder", type=FOLDER)
def pairs(folder: Path) -> None:
    """Train the models of twins and of cross-references."""
    train_pairs(_ranked(find_books(folder, "en"))).save(MODELS / "pairs.npz")


@main.command()
@click.argument("folder", type=FOLDER)
@WORDNET
def subheadings(folder: Path, wordnet: Path) -> None:
    """Train the models that word subheadings."""
    sources = find_books(folder, "en")
    indexes: dict[str, list[str]] = defaultdict(list)
    for source in sources:
        indexes[source.family] += (text for _, text in real_subheadings(source.read().marks))
    verbs = verb_table(WordNet(wordnet), indexes)
    books = [OfferedBook.of(*ranked, verbs) for ranked in _ranked(sources)]
    train_subheadings(books, verbs).save(MODELS / "en" / "subheadings.npz")


@main.command("frequencies")
@click.argument("folder", type=FOLDER)
def document_frequencies(folder: Path) -> None:
    """Count the English books that have each phrase, for the `segments` method."""
    books = (book.read() for book in find_books(folder, "en"))
    table = DocumentFrequencies.count(books, rules_for("en"))
    least = next(n for n in count(1) if (table.counts >= n).sum() <= _MOST_PHRASES)
    table.at_least(least).save(MODELS / "en" / "frequencies.npz")
    click.echo(f"The table holds the phrases of {least} or more books")


@main.command()
@click.argument("english_folder", type=FOLDER)
@click.argument("german_folder", type=FOLDER)
def notice(english_folder: Path, german_folder: Path) -> None:
    """Name the training books in the models' notice."""
    books = [*find_books(english_folder, "en"), *find_books(german_folder, "de")]
    write_books(MODELS / "NOTICE.md", books)


def _ranked(sources: list[CorpusBook]) -> Iterator[tuple[CorpusBook, list[Mark], Ranking]]:
    """Each book with its real index, and its ranking without that."""
    for source in progress(sources, "Ranking"):
        manuscript = source.read()
        if ranking := rank_terms(replace(manuscript, marks=[]), Settings(language="en")):
            yield source, manuscript.marks, ranking


def _report(found: dict[str, list[Comparison]]) -> None:
    for size, comparisons in found.items():
        for measure, mean in means(comparisons).items():
            click.echo(f"{size:<14}{measure:<24}F {mean.f:.1f}  ({mean.books} books)")


if __name__ == "__main__":
    main()
