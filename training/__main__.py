"""Rebuild the shipped models from a corpus: python -m training --help"""

import gc
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from bbi_filter.analysis.languages import rules_for
from bbi_filter.models import MODELS
from bbi_filter.ranking.learned.lexicon import Lexicon, frequencies
from bbi_filter.tools.evaluate.comparison import Comparison, means
from training import lexicon, validation
from training.corpus import find_books
from training.ranker import Course, Screened, prepare
from training.study import Study
from training.tagger import sample, train_tagger
from training.usage import TECHNICAL, Usage

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
ENGLISH_LEXICON, GERMAN_LEXICON = (MODELS / code / "lexicon.npz" for code in ("en", "de"))
_GERMAN_WEIGHT = 4
_ONE_ENGLISH_BOOK_IN = 4


@click.group(help=__doc__)
def main() -> None:
    gc.set_threshold(1_000_000)
    logging.getLogger("bbi_filter").setLevel(logging.ERROR)


@main.command()
@click.argument("folder", type=FOLDER)
@click.option("--language", type=click.Choice(["en", "de"]), required=True)
@click.option("--teacher", required=True, help="A full spaCy pipeline's name or folder.")
def tagger(folder: Path, language: str, teacher: str) -> None:
    """Distil a language's tagger."""
    books = [book.read() for book in find_books(folder, language)]
    taught, agreement = train_tagger(sample(books, language), teacher)
    taught.save(MODELS / language / "tagger.npz")
    click.echo(f"{agreement:.1%} of unseen words are tagged as the teacher tags them")


@main.command()
@click.argument("folder", type=FOLDER)
@click.option("--wordnet", type=FOLDER, required=True, help="WordNet 3's dict folder.")
@click.option("--teacher", required=True, help="An English spaCy pipeline with word vectors.")
def lexicons(folder: Path, wordnet: Path, teacher: str) -> None:
    """Build the lexicons and the list of forenames."""
    Lexicon(frequencies(rules_for("de"))).save(GERMAN_LEXICON)
    english = Lexicon(frequencies(rules_for("en")), lexicon.dictionary(wordnet))
    replace(english, vectors=lexicon.vectors(teacher)).save(ENGLISH_LEXICON)
    names = lexicon.forenames(wordnet, (book.read() for book in find_books(folder, "en")))
    (MODELS / "forenames.txt").write_text("\n".join(names) + "\n", "utf-8")


@main.command()
@click.argument("folder", type=FOLDER)
@click.option("--validate", is_flag=True, help="Cross-validate by author, and write nothing.")
@click.option("--ablate", is_flag=True, help="Measure each group of features, and write nothing.")
def english(folder: Path, validate: bool, ablate: bool) -> None:
    """Train the English ranker."""
    studies = _study(folder, "en")
    known, usage = Lexicon.load(ENGLISH_LEXICON), Usage(study.use() for study in studies)
    course = prepare(studies, lambda study: replace(known, usage=usage.table(study.book.family)))
    if validate:
        _report(validation.cross_validate(course.train, validation.splits(course.books)))
    if ablate:
        for group, only, without in validation.ablate(course):
            click.echo(f"{group:<12} alone {only:.1f}  without {without:.1f}")
    if not (validate or ablate):
        replace(known, usage=usage.table()).save(ENGLISH_LEXICON)
        course.train(course.books).save(MODELS / "en" / "ranker.npz")


@main.command()
@click.argument("english_folder", type=FOLDER)
@click.argument("german_folder", type=FOLDER)
@click.option("--validate", is_flag=True, help="Leave out each German book, and write nothing.")
def general(english_folder: Path, german_folder: Path, validate: bool) -> None:
    """Train the ranker of all other languages."""
    course = general_course(_study(english_folder, "en"), _study(german_folder, "de"))
    if validate:
        _report(validation.cross_validate(course.train, iter(german_splits(course.books))))
    else:
        course.train(course.books).save(MODELS / "ranker.npz")


def general_course(english: list[Study], german: list[Study]) -> Course:
    """It may know how rare a word is, but no word's meaning."""
    known = {"en": Lexicon(Lexicon.load(ENGLISH_LEXICON).frequency)}
    known["de"] = Lexicon.load(GERMAN_LEXICON)
    chosen = [
        study
        for number, study in enumerate(english)
        if number % (2 if study.book.genre in TECHNICAL else _ONE_ENGLISH_BOOK_IN) == 0
    ]
    chosen += [replace(study, emphasis=_GERMAN_WEIGHT) for study in german]
    return prepare(chosen, lambda study: known[study.book.language])


def german_splits(books: Sequence[Screened]) -> list[validation.Split]:
    german = [book for book in books if book.study.book.language == "de"]
    return [([book for book in books if book is not held], [held]) for held in german]


def _study(folder: Path, language: str) -> list[Study]:
    return [Study.of(book, book.read()) for book in find_books(folder, language)]


def _report(found: dict[str, list[Comparison]]) -> None:
    for size, comparisons in found.items():
        for measure, mean in means(comparisons).items():
            click.echo(f"{size:<14}{measure:<24}F {mean.f:.1f}  ({mean.books} books)")


if __name__ == "__main__":
    main()
