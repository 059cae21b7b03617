"""What a model's answers do to the index, and what they cannot do."""

import codecs
import json
import re
from dataclasses import replace

import pytest
from refining import (
    CHAPTERS,
    CLAIMS,
    SMALL,
    batch_output,
    completion,
    lines,
    model,
    refine,
    topic,
    write_book,
)
from tools import needs, run

from bbi_filter.api import Book, InputError
from bbi_filter.composing.draft import make_draft
from bbi_filter.config.refined import passage_keys
from bbi_filter.tools.refine.verifying import Failure, Verifier

ALL = {"anchors", "beacons", "pilots", "Tarn", "tides", "visibility"}
ALL |= {"tides > at neaps", "tides > causes of"}
ROOMY = "choose = false\nsize = 9\n"
GOOD = [
    topic(h, s, number, q) for (h, s, q), number in zip(CLAIMS, (2, 3, 5, 6, 8, 8, 9), strict=True)
]


@pytest.fixture
def book(tmp_path):
    return write_book(tmp_path)


def giving(entries):
    """A model that says this of the passages, and leaves the whole index alone."""
    part = completion({"entries": entries, "see": []})
    return lambda body: part if "Passages:" in body["messages"][-1]["content"] else model()(body)


def test_the_batch_files_go_round_until_nothing_is_pending(book, tmp_path):
    command = "bbi", "refine", "book.md", "--model", "reader", "--requests", "in.jsonl"
    assert "pending: 1" in run(*command, cwd=tmp_path).stderr
    request = json.loads((tmp_path / "in.jsonl").read_text("utf-8"))
    assert (request["method"], request["url"]) == ("POST", "/v1/chat/completions")
    assert request["body"]["response_format"]["json_schema"]["strict"]
    for _ in range(2):
        output = batch_output(tmp_path / "in.jsonl", model()).replace("\n", "\r\n")
        (tmp_path / "out.jsonl").write_bytes(codecs.BOM_UTF8 + output.encode())
        said = run(*command, "--answers", "out.jsonl", cwd=tmp_path).stderr
    assert "no request is pending" in said
    assert not (tmp_path / "in.jsonl").read_bytes()
    assert set(lines(book)) == ALL
    assert not lines(Book(book.files, flags={"refined": False}))


def test_a_heading_that_is_also_a_title_is_asked_about_once(tmp_path):
    book, asked = write_book(tmp_path, chapters={"Pilots": [], **CHAPTERS}), []

    def answer(body):
        asked.append(body)
        assert len(asked) <= 2
        return model()(body)

    refine(book, answer)
    assert "pilots" in lines(book)


def test_a_batch_error_stays_pending_and_another_file_is_refused(book, tmp_path):
    refining, output = book.refine("reader"), tmp_path / "out.jsonl"
    [question] = refining.pending()
    output.write_text(json.dumps({"custom_id": question.id, "response": None, "error": {}}))
    refining.read_answers(output)
    assert refining.pending() == [question]
    refining.write_requests(output)
    with pytest.raises(InputError, match=r"out.jsonl:1: this is no line"):
        refining.read_answers(output)
    for own in ("book.md", "bbi-refined.jsonl"):
        with pytest.raises(InputError, match="own files"):
            refining.write_requests(tmp_path / own)


def test_requests_fit_the_context_and_cost_under_three_times_the_book(book):
    refining = book.refine("reader", SMALL)
    bodies = [(one.tokens, one.body("reader", SMALL)) for one in refining.pending()]
    assert len(bodies) == 3
    assert all(size + body["max_completion_tokens"] <= SMALL for size, body in bodies)
    assert sum(size for size, _ in bodies) < 3 * refining.book_tokens


def test_a_section_that_is_left_out_is_not_sent(tmp_path):
    book = write_book(tmp_path, 'choose = false\n[decisions]\nleave-out = ["Mooring"]\n')
    [question] = book.refine("reader").pending()
    assert "pilot" in question.text
    assert "granite" not in question.text
    assert "Chapters: Arriving; Leaving\n" in question.text


def test_a_request_holds_one_chapter_unless_its_neighbour_is_tiny(tmp_path):
    chapters = {title: [f"{title} {n}." for n in range(5)] for title in ("Ebb", "Flood", "Slack")}
    book = write_book(tmp_path, chapters=chapters | {"Envoi": ["So it ends."]})
    titles = [re.findall(r"\] # (\w+)", one.text) for one in book.refine("reader").pending()]
    assert titles == [["Ebb"], ["Flood"], ["Slack", "Envoi"]]


def test_a_locator_must_quote_the_book(book):
    misnumbered, invented = (
        topic("moles", "", 99, "the mole of granite"),
        topic("kraken", "", 2, "a kraken rose"),
    )
    refine(book, giving([*GOOD[1:], misnumbered, invented]))
    found = lines(book)
    assert "kraken" not in found
    [locator] = found["moles"].locators
    assert book.read()[0].passages[locator.place.passage].text.startswith("Tarn built")


def test_a_range_runs_to_the_passage_named(book):
    refine(book, giving([topic("pilots", "", 2, "The pilot climbs", end=3), *GOOD[1:]]))
    [locator] = lines(book)["pilots"].locators
    assert locator.until.passage == locator.place.passage + 1


def test_the_whole_index_is_merged_regrouped_and_left_without_faults(tmp_path):
    book = write_book(tmp_path, ROOMY)
    edits = [
        ("visibility", "fog", ""),
        ("beacons", "visibility", ""),
        ("at neaps", "tides", "Tide"),
    ]
    see = [("mist", "visibility"), ("haze", "mist"), ("a", "b"), ("b", "a"), ("tides", "tides")]
    refine(book, model(edits=edits, see=[*see, ("pilots", "anchors")]))
    found = lines(book)
    assert set(found) == {"anchors", "fog", "mist", "pilots", "Tarn", "tides", "tides > causes of"}
    assert found["mist"].see[0].target[0].text == "fog"
    assert found["pilots"].see_also[0].target[0].text == "anchors"
    assert not [one for one in book.check().findings if one.severity == "error"]


def test_the_size_holds_and_what_the_model_dropped_goes_first(book):
    refine(book, model(drop=["anchors"]))
    assert set(lines(Book(book.files, flags={"size": 5}))) == ALL - {"anchors"}


def test_the_models_ratings_outrank_the_number_of_locators(book):
    wanted = [topic("fog", "", 8, "Fog", rating=5), topic("moles", "", 5, "mole", rating=4)]
    refine(book, giving([*GOOD, *wanted]))
    assert set(lines(Book(book.files, flags={"size": 2}))) == {"fog", "moles"}


def test_a_headings_only_locator_needs_no_subheading(book):
    refine(book, giving([topic("pilots", "boarding of", 2, "pilot"), *GOOD[1:]]))
    assert lines(book)["pilots"].locators
    assert "pilots > boarding of" not in lines(book)


def test_a_forename_or_year_that_the_book_lacks_is_flagged(book, caplog):
    refine(
        book, model([("Tarn, John (1801–70)", *CLAIMS[2][1:]), *CLAIMS[:2], *CLAIMS[3:]])
    ).report()
    assert "“1801”, “John”" in caplog.text
    assert [one.subject for one in book.check().findings if one.rule == "unverified"] == [
        "Tarn, John (1801–70)"
    ]


@needs("pandoc")
def test_the_filter_uses_the_answers_as_text(book, tmp_path):
    heading = "pilots <b>\\input{x}</b> $y$\x1b"
    refine(book, model([(heading, *CLAIMS[0][1:]), *CLAIMS[1:]]))
    page, tex = (
        run("pandoc", "book.md", "-F", "bbi", "-t", to, cwd=tmp_path).stdout
        for to in ("html", "latex")
    )
    assert "&lt;b&gt;" in page
    assert "<b>" not in page
    assert "\\index{tides!causes of}" in tex
    assert "\\input{x}" not in tex
    assert "\x1b" not in page + tex


def test_marking_in_place_keeps_the_answers_valid(book, tmp_path):
    refine(book)
    run("bbi", "mark", "--in-place", "book.md", cwd=tmp_path)
    assert "tides!at neaps" in (tmp_path / "book.md").read_text("utf-8")
    assert not book.refine("reader").pending()
    run("bbi", "mark", "--check", "book.md", cwd=tmp_path)


def test_the_authors_decisions_and_marks_outrank_the_model(tmp_path):
    decisions = '[decisions]\nremove = ["Tarn", "pilots"]\nrename = { visibility = "fog" }\n'
    marks = "\\index{Tide}\\index{anchors|see{Tide}}"
    book = write_book(tmp_path, ROOMY + decisions, CHAPTERS | {"End": [f"So it ends.{marks}"]})
    refine(book, model([("Tarn, John", *CLAIMS[2][1:]), *CLAIMS[:2], *CLAIMS[3:]]))
    found = lines(book)
    assert set(found) == {"anchors", "beacons", "fog", "Tide"}
    assert len(found["Tide"].locators) == 3
    assert not found["anchors"].locators


def test_people_go_to_their_own_index(tmp_path):
    refine(book := write_book(tmp_path, ROOMY + "names-index = true\n"))
    assert [entry.heading.text for entry in book.index().index.entries["names"]] == ["Tarn"]


def test_explain_and_review_show_the_models_entries(book, tmp_path):
    refine(book)
    assert "language model of `bbi refine` chose it" in book.explain("visibility")
    book.review().save(tmp_path / "review.html")
    assert "visibility" in (tmp_path / "review.html").read_text("utf-8")


def test_after_an_edit_only_its_part_is_asked_again(book, tmp_path):
    refine(book, context=SMALL)
    source = tmp_path / "book.md"
    text = source.read_text("utf-8").replace("at dawn.", "at “Dawn”!")
    source.write_text(text, "utf-8")
    assert not book.refine("reader", SMALL).pending()
    source.write_text(text.replace("of granite", "of basalt"), "utf-8")
    assert set(lines(book)) == ALL - {"Tarn"}
    [question] = book.refine("reader", SMALL).pending()
    assert "basalt" in question.text
    assert "pilot" not in question.text
    refine(book, context=SMALL)
    assert set(lines(book)) == ALL
    assert (tmp_path / "bbi-refined.jsonl").read_text("utf-8").count("Tarn built") == 1


def test_bbis_own_entries_cover_a_part_on_which_the_model_fails(tmp_path, caplog):
    book = write_book(tmp_path, "size = 40\n")

    def last_chapter():
        places = ((name, x.place) for name, entry in lines(book).items() for x in entry.locators)
        return {(name.partition(" > ")[0], place) for name, place in places if place.passage > 5}

    def answer(body):
        refused = "Fog hides" in body["messages"][-1]["content"]
        return completion(None, refusal="No.") if refused else model()(body)

    before = last_chapter()
    refine(Book(book.files, flags={"size": 3}), answer, SMALL).report()
    assert "it refused. So bbi's own entries stand" in caplog.text
    assert "tides > causes of" in lines(book)
    assert before
    assert {place for _, place in last_chapter()} == {place for _, place in before}


OPENINGS = [topic(text[:-1], "", 0, text) for texts in CHAPTERS.values() for text in texts]


def test_reasoning_and_a_fence_round_an_answer_do_no_harm(book):
    def answer(body):
        content = model()(body)["choices"][0]["message"]["content"]
        return completion(f"<think>\nSo {{}}\n</think>\n```json\n{content}\n```")

    refine(book, answer)
    assert set(lines(book)) == ALL


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (completion('{"entries": [', "length"), "cut off"),
        (completion("Here is your index!"), "not the JSON"),
        (completion({"entries": [], "see": [], "size": 1}), "not the JSON"),
        ({"choices": []}, "empty"),
        (completion({"entries": [], "see": []}), "gave 0 of"),
        (completion({"entries": [topic("x", "", 2, "never said")], "see": []}), "0 of its 1"),
        (
            completion(
                {"entries": [topic(h, "", 2, "pilot") for h in ("kiwi", "plum", "fig")], "see": []}
            ),
            "no word in common",
        ),
        (completion({"entries": OPENINGS, "see": []}), "first words of sentences"),
    ],
)
def test_a_useless_answer_changes_nothing_until_it_is_retried(book, caplog, reply, said):
    (refining := refine(book, lambda body: reply)).report()
    assert said in caplog.text
    assert not lines(book)
    refining.forget_failures()
    refine(book)
    assert set(lines(book)) == ALL


def test_a_model_that_botches_most_parts_is_believed_on_none(book):
    def answer(body):
        lucky = "pilot" in body["messages"][-1]["content"]
        return model()(body) if lucky else completion("pilots, pilots")

    with pytest.raises(InputError, match="Choose a larger model"):
        refine(book, answer, SMALL, "tiny").report()
    assert not lines(book)
    assert len(book.refine("reader", SMALL).pending()) == 3


def test_a_language_needs_no_pipeline(tmp_path):
    (tmp_path / "book.md").write_text("# 港\n\n月が潮を一日に二度起こす。\n", "utf-8")
    book = Book(tmp_path / "book.md", flags={"language": "ja", "choose": False})
    refine(book, model([("潮汐", "", "潮を一日に")]))
    assert set(lines(book)) == {"潮汐"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"type":"bbi-refined","version":2}', "Upgrade bbi"),
        ("<<<<<<< HEAD", ":1: this line is damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused(book, tmp_path, text, said):
    (tmp_path / "bbi-refined.jsonl").write_text(text, "utf-8")
    with pytest.raises(InputError, match=said):
        book.index()


@pytest.mark.parametrize(
    ("known", "said"), [([], "nothing of the draft"), (["pilots", "tides"], "half of the text")]
)
def test_true_quotations_do_not_excuse_an_answer_that_is_worse_than_the_draft(book, known, said):
    [question] = book.refine("reader").pending()
    drafted = [(8, heading) for heading in (*known, *"abcdefghij")]
    manuscript, settings = book.read()
    keys = passage_keys(passage.text for passage in manuscript.passages)
    verifier = Verifier(make_draft(manuscript, None, settings), keys)
    reply = json.dumps({"entries": GOOD[:4], "see": []})
    assert len(verifier.rows(question, reply)) == 4
    with pytest.raises(Failure, match=said):
        verifier.rows(replace(question, drafted=drafted), reply)
    if not known:
        passing = [(2, heading) for _, heading in drafted]
        assert verifier.rows(replace(question, drafted=passing, further=["pilots"]), reply)
