"""Make the new Word files, and show that they say what they said and can be unmarked again."""

from dataclasses import dataclass

from bbi_filter.errors import InputError, SafetyError
from bbi_filter.formats.docx.document import Document
from bbi_filter.formats.docx.marking import WordEdits
from bbi_filter.formats.docx.package import edited
from bbi_filter.formats.docx.reading import WordFile, WordSources
from bbi_filter.formats.docx.removal import removal
from bbi_filter.formats.docx.transcript import Transcript, listing
from bbi_filter.formats.sources.changes import Change, Changes, plan_changes
from bbi_filter.formats.sources.edits import Edits
from bbi_filter.formats.sources.ownership import Owners
from bbi_filter.formats.sources.source import Sources


@dataclass
class WordChanges(Changes):
    listings: Changes
    """A diff of archives would tell nothing, so it shows their paragraphs and fields."""

    def diff(self) -> str:
        return self.listings.diff()

    def patch(self) -> bytes:
        return self.listings.patch()


def verify_docx(sources: Sources, edits: Edits) -> Changes:
    assert isinstance(sources, WordSources)
    planned = plan_changes(sources, edits)
    owners, transcripts = Owners(planned.lock), {each.path: each.new for each in planned.files}
    archives, listings = [], []
    for source, file in sources.files.items():
        unmarked = removal(file.bare, file.own_indexes)
        splices = edits.splices[source] if isinstance(edits, WordEdits) else unmarked
        new = file.reread(edited(file.bare.parts, splices))
        transcript = Transcript(new)
        if transcript.text.encode() != transcripts[source.path]:
            raise SafetyError(f"the text of {source.path} would change")
        removed = owners.separate(sources.name(source.path), transcript.text).removed
        undone = edited(new.parts, removal(new, transcript.fields_among(removed)))
        if undone != edited(file.bare.parts, unmarked):
            raise SafetyError(f"taking the marks out would not restore {source.path}")
        listings.append(shown := Change(source.path, listing(file.saved), listing(new)))
        # A word processor respells the fields when it saves them, which makes none out of date.
        data = file.package.data if shown.old == shown.new else _archive(file, new)
        archives.append(Change(source.path, file.package.data, data))
    return WordChanges(sources, archives, planned.lock, Changes(sources, listings, planned.lock))


def _archive(file: WordFile, new: Document) -> bytes:
    if file.package.signed:
        problem = "is digitally signed, and any change would break the signature; remove that first"
        raise InputError(problem, file.package.path)
    return file.package.with_parts({kind: part.xml for kind, part in new.parts.items()})
