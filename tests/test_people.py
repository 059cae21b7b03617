"""Who is who: the forms of one name join, namesakes stay apart, and only people are inverted."""

import pytest
from prose import PAGES, entities_of, manuscript_of, outline

from bbi_filter import InputError
from bbi_filter.config.loading import settings_from
from bbi_filter.entities.cast import CastMember
from bbi_filter.entities.resolving import resolve
from bbi_filter.entities.table import EntityKind
from bbi_filter.model.names import Name
from bbi_filter.pipeline import build_index


def people(*paragraphs):
    """Each person's heading, with the paragraphs that mention them."""
    found = entities_of(PAGES.join(paragraphs))
    return {
        name.inverted: sorted(set(found.words.passage[found.last[found.mentions(term)]].tolist()))
        for term in range(len(found))
        if (name := found.person(term))
    }


def counts(text, phrase):
    found = entities_of(text)
    return {found.text(found.exemplar[term]): found.counts[term] for term in found.find(phrase)}


def test_a_month_is_no_forename():
    found = people(
        "1797, Jan. James Orrell married a farmer's daughter.",
        "Jane Orrell was born in the spring. Jane Orrell wrote all her life.",
    )
    assert found == {"Orrell, James": [0], "Orrell, Jane": [1]}


def test_a_forename_alone_means_the_person_whom_the_book_is_about():
    story = "Jane Orrell came home. Then Jane wrote to her sister, and Jane said that she was well."
    found = people(story, story, "Her niece Mary Jane stayed once.", story + " Soon Jane slept.")
    assert found["Orrell, Jane"] == [0, 1, 3]
    assert all(found[name] == [2] for name in found if name != "Orrell, Jane")


@pytest.mark.parametrize(
    ("one", "other", "headings"),
    [
        ("Lord Fenwick", "Clara Fenwick", ["Fenwick, Lord", "Fenwick, Clara"]),
        ("John Garside", "John Paul Garside", ["Garside, John", "Garside, John Paul"]),
        ("Henry Oakes", "Henrietta Oakes", ["Oakes, Henry", "Oakes, Henrietta"]),
        ("Mrs. Peter Dunn", "Peter Dunn", ["Dunn, Mrs. Peter", "Dunn, Peter"]),
        ("Hugh Lorne", "Hugh Lorne, Jr.,", ["Lorne, Hugh", "Lorne, Hugh, Jr."]),
        ("Mrs. Orrell", "W. A. Orrell", ["Orrell, Mrs.", "Orrell, W. A."]),
        ("General Gault", "Captain Geoffrey Gault", ["Gault, General", "Gault, Geoffrey"]),
    ],
)
def test_namesakes_are_two_people(one, other, headings):
    said = (f"In that year {name} wrote a long letter." for name in (one, other, one, other))
    assert people(*said) == dict(zip(headings, ([0, 2], [1, 3]), strict=True))


@pytest.mark.parametrize(
    ("full", "short", "heading"),
    [
        ("Robert Pardoe", "Bob Pardoe", "Pardoe, Robert"),
        ("William Pardoe", "Wm. Pardoe", "Pardoe, William"),
        ("Alan B. Pardoe", "A. B. Pardoe", "Pardoe, Alan B."),
        ("Zadie Pardoe", "Miss Pardoe", "Pardoe, Zadie"),
        ("Arthur Pardoe", "Mr. Pardoe", "Pardoe, Arthur"),
        ("M. Jules Pardoux", "Pardoux", "Pardoux, Jules"),
        ("Congressman Arthur Pardoe", "Pardoe", "Pardoe, Arthur"),
        ("Pieter van der Meulen", "Van der Meulen", "Meulen, Pieter van der"),
        ("Karim al-Hadidi", "al-Hadidi", "Hadidi, Karim al-"),
        ("Luis Ferrer Blanco", "Ferrer Blanco", "Ferrer Blanco, Luis"),
        ("Gabriel Ortega y Rivas", "Ortega", "Ortega y Rivas, Gabriel"),
        ("Edward R. Pardoe III", "Pardoe", "Pardoe, Edward R., III"),
        ("Humphrey, Duke of Wessex,", "the Duke of Wessex", "Wessex, Humphrey, Duke of"),
    ],
)
def test_the_forms_of_a_name_are_one_person(full, short, heading):
    later = f"Later {short} said that he was tired, and {short} wrote no more."
    found = people(f"In that year {full} came to the town.\n\n{later}")
    assert found == {heading: [0, 1]}


@pytest.mark.parametrize(
    "once", ["Arthur Roberts Pardoe", "Arthur Pardoe, Jr.,", "Midwesterner Arthur Pardoe"]
)
def test_a_form_that_comes_once_and_late_does_not_rename_a_main_figure(once):
    said = "In that year Arthur Pardoe wrote a long letter."
    found = people(*[said] * 6, f"Much later {once} sold the house.")
    assert found["Pardoe, Arthur"][:6] == [0, 1, 2, 3, 4, 5]


def test_a_son_who_is_named_in_passing_does_not_take_his_fathers_pages():
    said = "Then Pardoux painted the river, and Pardoux said that he had never done better."
    found = people(*[said] * 12, "His son Lucien Pardoux, a printer, kept the house.", said)
    assert found == {"Pardoux, Lucien": [12]}


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("# X. Arthur Pardoe\n\nIn that year Arthur Pardoe came.", "Pardoe, Arthur"),
        ("I. Pardoe wrote a long letter.", "Pardoe, I."),
        ("As Professors Pardoe and Orrell say, tides turn.", "Pardoe, Professor"),
        ("In that year Sir William St. Leger came to the town.", "St. Leger, Sir William"),
    ],
)
def test_a_heading_has_only_the_persons_own_words(text, heading):
    assert heading in people(text)


@pytest.mark.parametrize("before", ["the Russian", "at Falmouth"])
def test_a_word_before_a_surname_is_not_always_a_forename(before):
    later = "Then Pardoe said that he was tired, and Pardoe left Falmouth."
    assert not [name for name in people(f"And {before} Pardoe waited.", later) if ", " in name]


def test_a_town_that_is_called_one_is_not_its_namesake():
    banker = "Samuel Preston was a banker, and Preston refused to wait. Then Preston wrote."
    assert people(banker, "The town of Preston grew fast.") == {"Preston, Samuel": [0]}


def test_a_name_whose_first_word_is_the_surname_is_not_inverted():
    text = "The poet Liang Shuming came. Then Liang said that he was tired, and Liang left."
    assert list(people(text)) == ["Liang Shuming"]
    assert counts(text, "Liang Shuming") == {"Liang Shuming": 3}


def test_m_is_a_title_in_a_book_that_gives_it_to_many():
    others = "We met M. Dufour, M. Lemaire, M. Garnaud and M. Perrin at dinner."
    own = "In that year Jules Pardoux came to the town.\n\nThen M. Pardoux said that he was tired."
    assert people(own, others)["Pardoux, Jules"] == [0, 1]
    assert people(own)["Pardoux, Jules"] == [0]


def test_a_family_is_no_further_entry():
    text = "Peter Dunmow kept the inn. We dined with the Dunmows, and the Dunmows were kind."
    assert counts(text, "Dunmow") == {"Dunmow": 1}


@pytest.mark.parametrize(
    "text",
    [
        "We use Monte Carlo methods, since a Monte Carlo estimate is cheap.",
        "They bought shares in the Ford Motor Company, which had works in East Kent.",
        "The Christian Danes fought the heathen Swedes.",
        "It is so.^[See Mass. Hist. Coll., ii. 14.]",
        "They read *Tom Jones* aloud, and *Tom Jones* is long.",
        "They read “Tom Jones” aloud, and then “The Sad End of Dr. Orrell and Mr. Dunn.”",
    ],
)
def test_what_is_no_person_is_not_inverted(text):
    assert not people(text)


@pytest.mark.parametrize(
    "cited", ["Stobart, Martin. *Tides*. 1901.", "Martin Stobart, *Tides*, 1901."]
)
def test_the_bibliography_gives_the_forename(cited):
    text = f"# Tides\n\nAs Mr. Stobart says, tides turn.\n\n# Bibliography\n\n{cited}"
    assert list(people(text)) == ["Stobart, Martin"]
    assert list(people(text.replace("Mr.", "Mrs."))) == ["Stobart, Mrs."]
    assert list(people(f"{text}\n\nStobart, Hugh. *Winds*. 1902.")) == ["Stobart, Mr."]


def test_the_town_of_a_treaty_is_not_the_man_who_is_named_after_it():
    found = people(
        "The chronicle was put into French by Pierre de Corbie.",
        "In the next year the two kings met at Corbie.",
        "Both of them swore to keep the treaty of Corbie.",
    )
    assert found == {"Corbie, Pierre de": [0]}


@pytest.mark.parametrize("titled", ["Mrs. Garside", "the Archbishop of Garside"])
def test_a_bare_name_is_not_one_who_is_never_without_a_title(titled):
    said = f"In that year {titled} wrote a long letter."
    found = people(said, said + " " + said, "Then Garside replied to it.")
    assert list(found.values()) == [[0, 1]]


def test_a_name_inside_a_longer_name_is_no_mention():
    text = "They lived in York. New York is far. We sailed to New York, to the Bank of York."
    assert counts(text, "York") == {"York": 1}


def test_an_acronym_is_not_the_word_that_it_spells():
    text = "They signed SALT in May, and SALT held. The salt was wet, so we dried the salt twice."
    assert counts(text, "salt") == {"SALT": 2, "salt": 2}


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Tarn, J.", "Tarn, John Paul", True),
        ("Tarn, Paul", "Tarn, John Paul", True),
        ("Tarn, P.", "Tarn, John Paul", False),
        ("Tarn, John A.", "Tarn, John Paul", False),
        ("Tarn, John, Jr.", "Tarn, John, Sr.", False),
        ("Van Dam, Jan", "Dam, Jan van", True),
        ("Adam, John", "Adams, John", False),
    ],
)
def test_whether_two_names_may_be_one(one, other, same):
    assert Name.parse(one).may_be(Name.parse(other)) is same
    assert Name.parse(other).may_be(Name.parse(one)) is same


STORY = PAGES.join(
    [
        "# Youth\n\nMary Ann Ewart grew up here. John Garside taught her.",
        "Everyone called her Polly, and so Polly she stayed.",
        "# Age\n\nShe wrote as George Ellery. John Garside, the teacher's son, printed her.",
        "At last John Paul Garside bought the press.",
    ]
)


def indexed(toml, tmp_path):
    manuscript = manuscript_of(STORY)
    index = build_index(manuscript, settings_from("choose = false\n" + toml, tmp_path / "bbi.toml"))
    return outline(index)


def test_the_cast_joins_pen_names_and_aliases(tmp_path):
    cast = """
    [cast."Ellery, George"]
    gloss = "novelist"
    aliases = ["Polly"]
    other-names = ["Ewart, Mary Ann"]
    """
    found = indexed(cast, tmp_path)
    assert found.pop("Ewart, Mary Ann") == "Ellery, George (novelist)"
    assert list(found) == ["Ellery, George (novelist)"]
    assert found["Ellery, George (novelist)"] >= 2


@pytest.mark.parametrize("where", ['sections = ["Age"]', 'passages = ["the teacher\'s son"]'])
def test_the_cast_splits_a_person(tmp_path, where):
    cast = f'[cast."Garside, John (teacher)"]\n[cast."Garside, John (printer)"]\n{where}'
    manuscript = manuscript_of(STORY)
    index = build_index(manuscript, settings_from(f"choose = false\n{cast}", tmp_path / "bbi.toml"))
    assert {e.heading.text: [x.place.passage for x in e.locators] for e in index.subjects} == {
        "Garside, John (printer)": [4],
        "Garside, John (teacher)": [1],
    }


def test_a_place_in_the_cast_that_the_book_lacks_is_an_error(tmp_path):
    with pytest.raises(InputError, match="“Garside, John” in “Old Age”"):
        indexed('[cast."Garside, John"]\nsections = ["Old Age"]', tmp_path)


def test_namesakes_in_the_cast_never_share_their_pages(tmp_path, caplog):
    found = indexed('[cast."Garside, John (teacher)"]\n[cast."Garside, John (printer)"]', tmp_path)
    assert list(found) == ["Garside, John (printer)"]
    assert "nothing for “Garside, John (teacher)”" in caplog.text


def test_removing_a_pen_name_spares_its_bearer(tmp_path):
    toml = 'decisions.remove = ["Ellery, George"]\n'
    toml += 'cast."Ewart, Mary Ann".other-names = ["Ellery, George"]'
    assert list(indexed(toml, tmp_path)) == ["Ewart, Mary Ann"]


@pytest.mark.parametrize("typed", ["George Ellery", "Mary Ann Ewart"])
def test_either_name_finds_one_of_the_cast(tmp_path, typed):
    toml = f'decisions.rename."{typed}" = "Polly"\n'
    toml += 'cast."Ewart, Mary Ann".other-names = ["Ellery, George"]'
    assert indexed(toml, tmp_path)["Ellery, George"] == "Polly"


@pytest.mark.parametrize(
    "typed", ["Garside, Paul", "Garside, James", "Garside, J.", "Ewart, Mary", "Garside, Mrs. John"]
)
def test_a_typed_name_never_means_someone_else(tmp_path, typed):
    assert indexed(f'[decisions]\nadd = ["{typed}"]', tmp_path) == {}


@pytest.mark.parametrize("typed", ["Garside, John Paul", "Garside, J. P.", "John Paul Garside"])
def test_a_typed_name_finds_its_own_person(tmp_path, typed):
    assert indexed(f'[decisions]\nadd = ["{typed}"]', tmp_path) == {typed: 1}


@pytest.mark.parametrize("alias", ["Old Mr. Garside", "Tanaka"])
def test_an_alias_counts_whatever_the_tagger_makes_of_it(alias):
    words = entities_of(f"John Garside taught here.{PAGES}{alias} copied the lists.").words
    found = resolve(words, [CastMember("Teacher, Ann", [Name("Teacher", "Ann")], [alias], None)])
    (term,) = (term for term in range(len(found)) if found.stated_heading(term))
    assert words.passage[found.last[found.mentions(term)]].tolist() == [1]


def test_an_author_is_no_place_though_ideas_are_found_in_him():
    text = "We find it in Descartes, and in Hastings too. Descartes wrote, and Descartes's pupils"
    found = entities_of(f"{text} met at Hastings.")
    kinds = [found.kinds[found.find(name)].tolist() for name in ("Descartes", "Hastings")]
    assert kinds == [[EntityKind.OTHER_NAME], [EntityKind.PLACE]]
