"""Each action of the review page does what it says, and reports all that it changed."""

import random
import shutil
from collections import Counter
from threading import Thread

import pytest
import requests
from latex_books import document, write
from tools import EXAMPLES

from bbi_filter.composing import compose
from bbi_filter.config.decisions import Decision
from bbi_filter.config.heading_names import format_name, plain_name
from bbi_filter.config.loading import load_settings
from bbi_filter.config.refined import Answer, Claim, Refined, See, passage_keys
from bbi_filter.config.section_names import nearest_place
from bbi_filter.errors import InputError
from bbi_filter.model.index import Entry, Place
from bbi_filter.tools.review.actions import Freeze, Resize, Several, Undo, Withdraw, perform
from bbi_filter.tools.review.differences import line_of, lines_of
from bbi_filter.tools.review.on_headings import OnHeading
from bbi_filter.tools.review.on_passages import OnPassages, Words
from bbi_filter.tools.review.server import ReviewServer
from bbi_filter.tools.review.session import Session
from bbi_filter.tools.review.view import View

FILLER = "The day went by as days do. " * 60


def opened(folder, toml=None, paragraphs=(), idx=()):
    """A view of a book whose paragraphs lie pages apart, unless they end in a space."""
    if toml is not None:
        (folder / "bbi.toml").write_text(f"choose = false\n{toml}", "utf-8")
        texts = (text if text.endswith(" ") else f"{text}\n\n{FILLER}" for text in paragraphs)
        (folder / "book.md").write_text("# One\n\n" + "\n\n".join(texts), "utf-8")
    return View(Session([folder / "book.md"], folder / "bbi.toml", {}), idx)


def at(view, verb, name, *phrases, value=""):
    passages = view.session.manuscript.passages
    chosen = [
        Words(Place(number, passage.text.index(phrase) + len(phrase)), len(phrase.split()[-1]))
        for phrase in phrases
        for number, passage in enumerate(passages)
        if phrase in passage.text
    ]
    return perform(OnPassages(verb, name, view.session.reading, chosen, value), view.session)


def entries(view):
    """Each entry's locators by the first word of their paragraph, with * for bold."""
    passages = view.session.manuscript.passages
    return {
        plain_name(levels): " ".join(
            "*" * x.principal + passages[x.place.passage].text.split()[0] for x in entry.locators
        )
        for _, levels, entry in view.session.decided.index.walk()
    }


def built(session):
    settings = load_settings(config=session.config)
    index = compose(session.manuscript, session.decider.draft.ranking, settings)
    return Counter(line_of(*row) for row in index.walk())


def random_action(chance, view):
    """With the node that it acts on."""
    session = view.session
    if len(nodes := list(session.decided.nodes.values())) < 2:
        return Undo(), None
    node, other = chance.sample(nodes, 2)
    name, decisions = format_name(node.name), session.decided.settings.decisions
    verb = chance.choice(["heading"] * 3 + ["passage"] * 8 + ["withdraw", "undo"])
    if verb == "withdraw" and decisions.all():
        return Withdraw(chance.choice(decisions.all())), None
    if verb == "heading":
        verb = chance.choice(["accept", "reject", "rename", "merge", "under", "see", "see-also"])
        value = chance.choice([format_name(other.levels)] * 5 + [*decisions.remove[:1]])
        value = f"name {chance.random()}" if verb == "rename" else value
        return OnHeading(verb, name, value), node
    if verb == "passage" and not node.heir and (cards := view.details(name)["passages"]):
        card = chance.choice([one for one in cards if one["locator"]] * 4 + cards)
        verbs = ["drop" if card["locator"] else "add", "plain" if card["bold"] else "bold"]
        words = [Words(card["place"], card["length"], card["subheading"])]
        if card["locator"] and chance.random() < 0.25:
            value = chance.choice([format_name(other.levels), f"{name} > early", "ebb (tide)"])
            return OnPassages("give", name, session.reading, words, value), node
        return OnPassages(f"{chance.choice(verbs)}-locator", name, session.reading, words), node
    return Undo(), None


def covered(lines, bold=False):
    spots = (x for line in lines for x in line.spots if x.bold or not bold)
    return {at for x in spots for at in range(x.first, x.last + 1)}


THINGS = ["anchor", "beacon", "compass", "ferry", "keel", "rudder"]


def drafted_book(folder, chance):
    """A crowded book. Its draft is a stored answer, not the ranker's choice."""
    said = [[(chance.choice(THINGS), 10 * p + n) for n in range(4)] for p in range(1, 11)]
    said = [[(thing, f"In year {year} the {thing}") for thing, year in row] for row in said]
    gaps = ["", "The day went by as days do. " * 4, FILLER]
    texts = [" ".join(f"{x} failed. {chance.choice(gaps)}" for _, x in row).strip() for row in said]
    keys = passage_keys(texts)
    claims = [
        Claim(
            heading=thing,
            subheading=chance.choice(["", "", "", "cost of", "loss of"]),
            quote=quote,
            passage=keys[at],
            until=keys[min(at + 1, len(keys) - 1)] * (chance.random() < 0.15),
            weight=chance.choice([2] * 4 + [3]),
        )
        for at, row in enumerate(said)
        for thing, quote in row
        if chance.random() < 0.5
    ]
    answer = Answer("passages", "reader", " ".join(keys), rows=(*claims, See("boat", "ferry")))
    (folder / "bbi-refined.jsonl").write_bytes(Refined([answer]).encoded())
    (folder / "book.md").write_text("\n\n".join(texts), "utf-8")
    (folder / "bbi.toml").write_text("choose = false\n")
    return opened(folder)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_random_actions_do_what_they_say_in_the_built_index(tmp_path, monkeypatch, seed):
    # Even the order of an entry's cards must not depend on a model, as it steers the dice.
    monkeypatch.setattr("bbi_filter.tools.review.session.rank_terms", lambda *_, **__: None)
    chance = random.Random(seed)
    assert len(act_at_random(drafted_book(tmp_path, chance), chance)) > 8


def act_at_random(view, chance):
    """Returns the verbs that were carried out."""
    config, verbs = view.session.config, set()
    before = built(view.session)
    for _ in range(80):
        (action, node), text = random_action(chance, view), config.read_text()
        drops = len(view.session.decided.locators.dropped)
        try:
            outcome = perform(action, view.session)
        except InputError:
            assert config.read_text() == text
            continue
        after, verb = built(view.session), getattr(action, "verb", "")
        verbs.add(verb)
        old = [each.before for each in outcome.differences if each.before]
        new = [each.after for each in outcome.differences if each.after]
        assert (Counter(old), Counter(new)) == (before - after, after - before), action
        assert len(view.report(outcome)["changes"]) == len(outcome.differences)
        had, has = ([x for line in lines for x in line.spots] for lines in (old, new))
        assert bool(outcome.differences) == (verb != "accept") or not verb, action
        if verb == "reject":
            assert node.levels not in {line.levels for line in after}, action
        elif verb == "drop-locator":
            assert (len(had) - len(has), set(has) - set(had)) == (1, set()), action
        elif verb == "give":
            assert covered(old) <= covered(after), action
        elif verb:
            decided = view.session.decided
            main = decided.tree.find(node.name).last_heir.levels[0]
            family = [line for line in after if line.levels[0] == main]
            # What an entry has dropped stays dropped when another is merged into it.
            dropped = Entry(main, [locator for _, locator in decided.locators.dropped.values()])
            allowed = covered([line_of("", (), dropped)])
            assert covered(old) <= covered(new + family) | allowed, action
        if verb in ("add-locator", "bold-locator"):
            place = nearest_place(view.session.manuscript, action.passages[0].place)
            assert place.passage in covered(new + family), action
            restored = len(view.session.decided.locators.dropped) < drops
            assert restored or covered(new) <= covered(old) | {place.passage}, action
        if verb == "bold-locator":
            assert covered(old, bold=True) | {place.passage} <= covered(new, bold=True), action
        if verb == "plain-locator":
            assert sum(x.bold for x in had) - sum(x.bold for x in has) == 1, action
        before = after
    return verbs


TIDES = ["p1 The ebb runs hard. ", "p2 The flood comes in. ", "p3 Another ebb follows."]
BOTH = """[decisions.add-locator]
ebb = ["The ebb runs", "Another ebb"]
flood = ["The flood comes"]
"""


def test_neighbouring_locators_outlast_merging_bold_and_dropping(tmp_path):
    view = opened(tmp_path, BOTH, TIDES)
    at(view, "bold-locator", "ebb", "The ebb")
    perform(OnHeading("merge", "flood", "ebb"), view.session)
    assert entries(view) == {"ebb": "*p1 p2 p3"}
    at(view, "drop-locator", "ebb", "Another ebb")
    assert entries(view) == {"ebb": "*p1 p2"}


def test_two_bold_quotations_in_one_paragraph_keep_a_locator_each(tmp_path):
    texts = ["p1 The ebb runs hard. It bares the sands, and then another ebb follows."]
    toml = """[decisions]
split = ["ebb (tide)", "ebb (tide) > force"]
add-locator."ebb (tide) > force" = ["The ebb runs"]
bold-locator."ebb (tide)" = ["another ebb"]
"""
    view = opened(tmp_path, toml, texts)
    assert entries(view) == {"ebb (tide)": "*p1", "ebb (tide) > force": "p1"}


def test_a_range_goes_whole_to_an_entry_with_a_locator_inside_it(tmp_path):
    texts = ["## Low water ", "p1 The sands lie bare. ", "p2 The boats wait."]
    toml = "decisions.sections.ebb = ['Low water']\ndecisions.add-locator.boats = ['The boats']"
    view = opened(tmp_path, toml, texts)
    [card] = view.details("ebb")["passages"]
    whole, words = covered(lines_of(view.session.decided)), [Words(card["place"], card["length"])]
    perform(OnPassages("give", "ebb", view.session.reading, words, "boats"), view.session)
    assert (set(entries(view)), covered(lines_of(view.session.decided))) == ({"boats"}, whole)


def test_an_entry_made_of_chosen_passages_can_be_merged_or_sent_on_and_rejected(tmp_path):
    view = opened(tmp_path, BOTH, TIDES)
    at(view, "give", "ebb", "Another ebb", value="ebb (neap)")
    at(view, "index", "currents", "runs hard")
    perform(OnHeading("merge", "ebb (neap)", "flood"), view.session)
    perform(OnHeading("see", "currents", "flood"), view.session)
    perform(OnHeading("reject", "currents"), view.session)
    assert entries(view) == {"ebb": "p1", "flood": "p1 p2 p3"}
    assert not view.session.decided.stale


def test_like_subheadings_of_chosen_passages_become_one_in_a_merge(tmp_path):
    view = opened(tmp_path, BOTH, TIDES)
    at(view, "give", "ebb", "Another ebb", value="ebb > late")
    at(view, "give", "flood", "The flood", value="flood > late")
    perform(OnHeading("merge", "ebb", "flood"), view.session)
    assert entries(view) == {"flood": "p1", "flood > late": "p2 p3"}


def test_a_phrase_is_found_without_its_ligatures(tmp_path):
    view = opened(tmp_path, BOTH, [*TIDES, "p4 Æsop met Crœsus."])
    assert len(view.search("Aesop met Croesus")["hits"]) == 1


def test_dropping_a_locator_spares_its_like_under_a_subheading(tmp_path):
    toml = '[decisions]\nadd = ["ebb"]\nphrases."ebb > force" = "hard"'
    view = opened(tmp_path, toml, ["p1 The ebb runs hard."])
    at(view, "bold-locator", "ebb", "The ebb")
    at(view, "drop-locator", "ebb", "runs hard")
    assert entries(view) == {"ebb": "*p1"}


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (OnHeading("merge", "ebb", "flood"), "“flood” is rejected"),
        (OnHeading("see", "ebb", "flood"), "“flood” is rejected"),
        (OnHeading("under", "ebb", "flood"), "“flood” is rejected"),
        (OnHeading("see-also", "ebb", "flood"), "rejected"),
        (OnHeading("rename", "ebb", "ebb"), "has that name already"),
        (OnHeading("add", "Ebbs"), "takes “Ebbs” for “ebb”"),
        (OnHeading("phrases", "ebb", "ebb runs"), "already leads"),
        (Withdraw(Decision("remove", "ebb")), "does not hold"),
        (Undo(), "nothing to undo"),
    ],
)
def test_an_action_without_its_effect_is_refused(tmp_path, action, reason):
    view = opened(tmp_path, f'[decisions]\nremove = ["flood"]\n{BOTH}', TIDES)
    text = (tmp_path / "bbi.toml").read_text()
    with pytest.raises(InputError, match=reason):
        perform(action, view.session)
    assert ((tmp_path / "bbi.toml").read_text(), entries(view)) == (text, {"ebb": "p1 p3"})


def test_a_locator_where_there_is_one_is_refused(tmp_path):
    with pytest.raises(InputError, match="leads there already"):
        at(opened(tmp_path, BOTH, TIDES), "add-locator", "ebb", "runs hard")


@pytest.mark.parametrize(
    "phrase",
    ["…is slow, grey", "slow, grey water that turns the old mill's wheel (or did) twice a day."],
)
def test_a_phrase_may_be_any_words_of_the_book(tmp_path, phrase):
    text = "p4 It is slow, grey water that turns the old mill's wheel (or did) twice a day."
    view = opened(tmp_path, BOTH, [*TIDES, text])
    perform(OnHeading("phrases", "flood", phrase), view.session)
    assert entries(view)["flood"] == "p2 p4"


def test_comments_outlast_thawing_and_restoring(tmp_path):
    toml = """freeze = true  # proofs are in
[decisions]
remove = [  # too common
  # see the editor's letter
  "flood",  # "not" in #2
]  # that is all
frozen = [
  "ebb",  # checked
]
rename.ebb = "ebb # tide"  # house style
"""
    view = opened(tmp_path, toml, TIDES)
    undo = OnHeading("rename", "ebb", "")
    for action in (
        Freeze(on=False),
        OnHeading("accept", "flood"),
        OnHeading("accept", "ebb"),
        undo,
    ):
        perform(action, view.session)
    text = (tmp_path / "bbi.toml").read_text()
    comments = ["proofs are in", "too common", "see the editor's letter", '"not" in #2']
    assert all(
        text.count(f"# {one}") == 1 for one in [*comments, "that is all", "checked", "house"]
    )
    assert "# tide" not in text
    assert set(entries(view)) == {"ebb", "flood"}


def test_several_actions_are_one_step(tmp_path):
    view = opened(tmp_path, BOTH, TIDES)
    perform(Several([OnHeading("under", name, "tides") for name in ("ebb", "flood")]), view.session)
    assert entries(view) == {"tides": "", "tides > ebb": "p1 p3", "tides > flood": "p2"}
    perform(Undo(), view.session)
    assert set(entries(view)) == {"ebb", "flood"}


TARNS = [
    "p1 In 1790 Mr. John Tarn built the mill, and John Tarn said that it would pay.",
    "p2 Sixty years on, Mr. John Tarn sold the mill that his father had built.",
    "p3 After the sale John Tarn said little, and he died abroad.",
]


def test_a_person_is_split_by_passages(tmp_path):
    view, son = opened(tmp_path, 'decisions.add = ["Tarn, John"]\n', TARNS), "Tarn, John (the son)"
    at(view, "give", "Tarn, John", "Tarn sold", value=son)
    assert entries(view)[son] == "p2"
    assert "p2" not in entries(view)["Tarn, John"]
    at(view, "give", "Tarn, John", "sale John Tarn", value=son)
    assert entries(view)["Tarn, John"] == "p1"
    cards = opened(tmp_path).details(son)["passages"]
    assert sorted(card["excerpt"][0][:2] for card in cards) == ["p2", "p3"]
    with (tmp_path / "bbi.toml").open("a") as file:
        file.write("# meanwhile\n")
    for _ in range(2):
        perform(Undo(), view.session)
    assert not view.session.decided.settings.cast


def test_a_split_leaves_the_bare_surname_elsewhere_to_its_bearer(tmp_path):
    texts = [TARNS[0], "p2 Then Tarn said no.", "p3 Later Mr. Tarn said yes, and Tarn left."]
    view, son = opened(tmp_path, 'decisions.add = ["Tarn, John"]\n', texts), "Tarn, John (the son)"
    at(view, "give", "Tarn, John", "and John Tarn", value=son)
    cards = view.details("Tarn, John")["passages"]
    assert {card["excerpt"][0][:2] for card in cards} == {"p2", "p3"}


def test_a_locator_that_makeindex_cannot_hold_is_reported(tmp_path):
    root = write(tmp_path, document("\n\n".join(TIDES)))
    (config := tmp_path / "bbi.toml").write_text(f"choose = false\n{BOTH}")
    view = View(Session([root], config, {}))
    report = view.report(at(view, "bold-locator", "ebb", "The ebb"))
    assert "¶3 will be left out" in report["changes"][-1]


def test_a_typed_name_is_not_added_as_another_mans(tmp_path):
    texts = ["p1 In 1790 Mr. John Paul Tarn built the mill, and Tarn said that it would pay."]
    view = opened(tmp_path, 'decisions.add = ["Tarn, John Paul"]\n', texts)
    with pytest.raises(InputError):
        perform(OnHeading("add", "Tarn, John"), view.session)
    assert entries(view) == {"Tarn, John Paul": "p1"}


def test_the_queue_holds_twins_and_names_until_they_are_settled(tmp_path):
    names = ["Mr. E. O. Weir"] * 2 + ["Mr. O. E. Weir", "Sergeant Fowler"]
    texts = [f"On that day {name} said so, and {name} wrote it down." for name in names]
    opened(tmp_path, "", texts)
    (tmp_path / "bbi.toml").write_text("size = 50\n")
    view = opened(tmp_path)
    doubts = {one["name"]: one for one in view.state()["doubts"]}
    assert doubts["Weir, O. E."]["twin"] == "Weir, E. O."
    assert doubts["Fowler, Sergeant"]["kind"] == "Names to complete"
    perform(OnHeading("merge", "Weir, O. E.", "Weir, E. O."), view.session)
    state = opened(tmp_path).state()
    assert state["doubted"] - len(state["doubts"]) == 1


def test_a_fault_of_the_disk_is_named_in_plain_words(tmp_path):
    view = opened(tmp_path, BOTH, TIDES)
    (tmp_path / "bbi.toml").unlink()
    (tmp_path / "bbi.toml").mkdir()
    with ReviewServer(view) as server, requests.Session() as client:
        Thread(target=server.handle_request).start()
        client.trust_env = False
        assert client.get(f"{server.url}state").json()["error"].endswith("bbi.toml: Is a directory")


def test_passages_go_to_another_heading(tmp_path):
    view = opened(tmp_path, BOTH, TIDES)
    at(view, "give", "ebb", "Another ebb", value="flood")
    assert entries(view) == {"ebb": "p1", "flood": "p2 p3"}


def test_undo_leaves_what_the_author_has_since_set_by_hand(tmp_path):
    session, config = opened(tmp_path, BOTH, TIDES).session, tmp_path / "bbi.toml"
    for action in (OnHeading("rename", "ebb", "a"), OnHeading("rename", "ebb", "neap"), Resize(7)):
        perform(action, session)
    config.write_text(config.read_text().replace("neap", "mine").replace("= 7", "= 8"))
    for _ in range(3):
        perform(Undo(), session)
    settings = session.decided.settings
    assert (settings.decisions.rename, settings.size) == ({"ebb": "mine"}, 8)


def pages(view):
    rows = (row for group in view.state()["indexes"][0]["groups"] for row in group["entries"])
    return {row["now"]: [label[0].text for _, label, _ in row["locators"]] for row in rows}


def write_idx(path, *marks):
    path.write_text("".join(f"\\indexentry{{{entry}}}{{{page}}}\n" for entry, page in marks))
    return path


def test_pages_of_a_build_outlast_decisions_and_a_restart(tmp_path, monkeypatch):
    idx = write_idx(tmp_path / "book.idx", ("low", 3), ("flood", 7), ("low", 9))
    texts = [*(text.strip() for text in TIDES), "p4 Slack water at last."]
    toml = '[decisions.phrases]\nlow = ["runs hard", "follows"]\nflood = ["comes in"]\n'
    view = opened(tmp_path, toml, texts, [idx])
    at(view, "add-locator", "low", "Slack water")
    report = view.report(at(view, "drop-locator", "low", "runs hard"))
    assert report["changes"] == ["“low” lost p. 3"]
    perform(OnHeading("rename", "flood", "rise"), view.session)
    at(view, "add-locator", "flood", "Slack water")
    monkeypatch.setenv("BBI_CACHE_DIR", str(tmp_path / "new cache"))
    assert pages(view) == pages(opened(tmp_path, idx=[idx])) == {"low": ["9"], "rise": ["7", "≈9"]}
    write_idx(idx, ("rise", 7), ("low", 9), ("low", 12), ("rise", 12))
    assert pages(opened(tmp_path, idx=[idx])) == {"low": ["9", "12"], "rise": ["7", "12"]}


def test_a_page_that_two_locators_may_have_is_not_shown_as_exact(tmp_path):
    idx = write_idx(tmp_path / "book.idx", ("low", 3), ("low", 9))
    texts = [text.strip() for text in TIDES]
    view = opened(tmp_path, 'decisions.phrases.low = ["runs hard", "follows"]', texts, [idx])
    at(view, "add-locator", "low", "comes in")
    at(view, "drop-locator", "low", "follows")
    assert pages(view) == {"low": ["3"]}
    assert opened(tmp_path, idx=[idx]).details("low")["passages"][1]["page"] == "≈3"


@pytest.mark.parametrize(("plain", "other"), [("bank", "bank (river)"), ("Perth", "Perth (Tay)")])
def test_a_word_or_a_place_is_split_by_passages(tmp_path, plain, other):
    texts = [f"p{number} We came to the {plain} on day {number}." for number in (1, 2, 3)]
    view = opened(tmp_path, f'decisions.add = ["{plain}"]', texts)
    at(view, "add-locator", plain, *(f"p{number} We came to the {plain}" for number in (1, 2, 3)))
    at(view, "give", plain, f"p2 We came to the {plain}", value=other)
    assert entries(view) == {plain: "p1 p3", other: "p2"}
    perform(OnHeading("rename", plain, f"{plain} (first)"), view.session)
    at(view, "index", f"{plain} (third)", "on day 3")
    wanted = {f"{plain} (first)": "p1 p3", other: "p2", f"{plain} (third)": "p3"}
    assert entries(view) == wanted
    perform(OnHeading("reject", plain), view.session)
    perform(Freeze(on=True), view.session)
    assert entries(view) == entries(opened(tmp_path)) == {other: "p2", f"{plain} (third)": "p3"}
    assert not view.session.decided.stale


def test_a_list_is_divided_by_hand_and_keeps_its_ranges_and_bold(tmp_path):
    texts = [f"p{number} The ebb hurts trade on day {number}." for number in (1, 2)]
    texts += ["## Low water ", "p3 The sands lie bare. ", "p4 The boats wait."]
    toml = "decisions.add = ['ebb']\ndecisions.sections.ebb = ['Low water']"
    view = opened(tmp_path, toml, texts)
    at(view, "add-locator", "ebb", "p1 The ebb", "p2 The ebb")

    def act(verb, name, value=""):
        [card] = [one for one in view.details("ebb")["passages"] if one["until"]]
        words = [Words(card["place"], card["length"], card["subheading"])]
        perform(OnPassages(verb, name, view.session.reading, words, value), view.session)
        return {plain_name(x.levels): x.spots for x in lines_of(view.session.decided)}

    *points, extent = act("bold-locator", "ebb")["ebb"]
    assert (len(points), extent.bold, extent.first < extent.last) == (2, True, True)
    for name in ("ebb > trade", "ebb > boats"):
        assert act("give", "ebb", name) == {"ebb": tuple(points), name: (extent,)}
    assert act("give", "ebb > boats", "ebb") == {"ebb": (*points, extent)}
    assert not view.session.decided.stale


def test_a_subject_that_takes_a_persons_passage_does_not_join_the_cast(tmp_path):
    texts = ["p1 Mr. John Tarn built the mill.", "p2 John Tarn sold wool."]
    view = opened(tmp_path, "decisions.add = ['Tarn, John']", texts)
    at(view, "give", "Tarn, John", "p2 John Tarn", value="commerce")
    assert (entries(view)["commerce"], view.session.decided.settings.cast) == ("p2", {})


def test_freezing_an_index_of_a_given_length_moves_no_locator(tmp_path):
    shutil.copy(EXAMPLES / "book" / "04-longitude.md", tmp_path / "book.md")
    (tmp_path / "bbi.toml").write_text('size = "70 lines"\n')
    session = opened(tmp_path).session
    decider = session.decider
    assert not perform(Freeze(on=True), session).differences
    assert session.decider is decider


LOW_WATER = [
    "## Low water ",
    "p1 The sands lie bare. ",
    "p2 The boats wait. ",
    "## Later ",
    "p3 So.",
]
RANGE = "decisions.sections.ebb = ['Low water']\n"


def on_card(view, verb, name, value=""):
    card = next(one for one in view.details(name)["passages"] if one["locator"])
    words = [Words(card["place"], card["length"])]
    return perform(OnPassages(verb, name, view.session.reading, words, value), view.session)


def spots(view):
    lines = (line for line in lines_of(view.session.decided) if line.spots)
    return {plain_name(x.levels): [(s.first, s.last, s.bold) for s in x.spots] for x in lines}


@pytest.mark.parametrize(
    ("verb", "left"),
    [
        ("drop-locator", {}),
        ("plain-locator", {"boats": [(2, 3, False)]}),
        ("give", {"ebb (tide)": [(2, 3, True)]}),
    ],
)
def test_a_range_that_took_in_a_locator_is_acted_on_as_one(tmp_path, verb, left):
    view = opened(tmp_path, f"{RANGE}decisions.add = ['boats']", LOW_WATER)
    on_card(view, "bold-locator", "ebb")
    on_card(view, "give", "ebb", "boats")
    assert spots(view) == {"boats": [(2, 3, True)]}
    on_card(view, verb, "boats", "ebb (tide)")
    assert spots(view) == left


@pytest.mark.parametrize("drop_first", [True, False])
def test_a_dropped_range_goes_to_no_entry_that_quotes_the_same_words(tmp_path, drop_first):
    view = opened(tmp_path, f"{RANGE}decisions.split = ['shore (dry)']", LOW_WATER)
    steps = [
        lambda: on_card(view, "drop-locator", "ebb"),
        lambda: at(view, "add-locator", "shore (dry)", "sands lie bare"),
    ]
    for step in steps if drop_first else reversed(steps):
        step()
    assert spots(view) == {"shore (dry)": [(2, 2, False)]}


@pytest.mark.parametrize("way_back", ["give", "merge"])
def test_a_range_that_was_given_away_comes_back_whole(tmp_path, way_back):
    view = opened(tmp_path, RANGE, LOW_WATER)
    whole = spots(view)
    on_card(view, "give", "ebb", "ebb (tide)")
    if way_back == "give":
        on_card(view, "give", "ebb (tide)", "ebb")
    else:
        perform(OnHeading("merge", "ebb (tide)", "ebb"), view.session)
    assert spots(view) == whole


def test_a_town_that_is_named_like_a_person_does_not_join_the_cast(tmp_path):
    texts = ["p1 Samuel Preston lent money in Preston, and Mr. Preston throve."]
    view = opened(tmp_path, 'cast."Preston, Samuel" = {}', texts)
    at(view, "give", "Preston, Samuel", "money in Preston", value="Preston (town)")
    assert entries(view) == {"Preston, Samuel": "p1", "Preston (town)": "p1"}


def test_a_drop_under_an_emptied_subheading_of_the_authors_spares_the_heading(tmp_path):
    toml = """[decisions]
add = ["boats"]
split = ["boats > early"]
add-locator."boats > early" = ["The sands"]
drop-locator."boats > early" = ["The boats"]
"""
    view = opened(tmp_path, toml, LOW_WATER)
    on_card(view, "drop-locator", "boats > early")
    assert entries(view) == {"boats": "p2"}
