"""Learn what the book's own environments hold, from their definitions."""

import re

from bbi_filter.formats.latex.reading.blocks import environment_named
from bbi_filter.formats.latex.reading.cursor import COMMAND, Cursor, uncommented
from bbi_filter.formats.latex.reading.macros import document_signature, latex_signature
from bbi_filter.formats.latex.reading.reader import Handler, Reader
from bbi_filter.formats.latex.reading.vocabulary import (
    ENVIRONMENTS,
    UNREADABLE,
    VERBATIM_CODE,
    Environment,
    statement_role,
)
from bbi_filter.model.manuscript import Role

_KINDS = ("prose", "unknown", "text", "picture", "maths", "listing", "comment")
"""From the most open to marks to the least."""
_OPENED = re.compile(r"\\(begin|end)\s*\{([^}]*)\}")
_COLLECTS = re.compile(r"\\(setbox|[cC]ollect@[bB]ody|uppercase|MakeUppercase|halign|write)")


def _record(reader: Reader, name: str, environment: Environment) -> None:
    known = ENVIRONMENTS.get(name)
    if name == "theindex":
        reader.apparatus.defined[name] = 0
    # A book may well have a kind of theorem by the name of `algorithm`.
    replaces = name == "comment" or Role.THEOREM in environment.role
    if f"begin {name}" in reader.fixed or (known and known.kind != "prose" and not replaces):
        return
    role = environment.role | (known.role if known else Role.PLAIN)
    reader.environments[name] = environment._replace(role=role)


def _new_environment(reader: Reader, cursor: Cursor, command: str) -> None:
    cursor.star()
    name = cursor.word()
    signature = (
        document_signature(cursor.word()) if "Document" in command else latex_signature(cursor)
    )
    opening = _expanded(reader, cursor.word())
    collects = command.endswith("Environ") or "b" in (signature or ())
    closing = "" if command.endswith("Environ") else _expanded(reader, cursor.word())
    letters = "".join({"m": "t", "o": "h"}.get(specifier[0], "") for specifier in signature or ())
    body = f"#{len(signature or ())}" if "Document" in command else "\\BODY"
    before, *after = opening.split(body)
    # A body that is set once, and in no command's argument, is like that of any environment.
    plain = collects and len(after) == 1 and before.count("{") == before.count("}")
    if plain:
        opening, closing = before, after[0] + closing
    inner = _left_open(reader, opening, closing)
    kinds = [environment.kind for environment in inner]
    if VERBATIM_CODE.search(opening):
        kinds.append("listing")
    if (
        opening.count("$") % 2
        or re.search(r"\$\$\s*$", opening)
        or re.search(r"(?<!\\)\\\]", closing)
    ):
        kinds.append("maths")
    if (collects and not plain) or signature is None or _COLLECTS.search(opening):
        kinds.append("comment" if collects and not re.search(r"\\BODY|#\d", opening) else "text")
    if UNREADABLE.search(name):
        kinds.append("maths" if re.search("align|equation|gather", name) else "text")
    role = statement_role(name) or Role.PLAIN
    for environment in inner:
        role |= environment.role
    # With no parameter of its own, it hands on those of the environment that it ends by opening.
    if not letters and inner and re.search(r"\\begin\s*\{[^}]*\}$", opening):
        letters = inner[-1].signature
    in_argument = plain or any(environment.in_argument for environment in inner)
    kind = max(kinds, key=_KINDS.index, default="prose")
    _record(reader, name, Environment(kind, role, letters or "o", in_argument))


def _expanded(reader: Reader, code: str) -> str:
    """The code, followed one step into the book's own macros."""

    def body(found: re.Match[str]) -> str:
        macro = reader.macros.get(found[1])
        return f"{found[0]} {macro.body} " if macro and len(macro.body) < 1000 else found[0]

    return COMMAND.sub(body, uncommented(code)).strip()


def _left_open(reader: Reader, opening: str, closing: str) -> list[Environment]:
    names = []
    for command, name in _OPENED.findall(opening):
        if command == "begin":
            names.append(name)
        elif name in names:
            names.remove(name)
    names += [name for name in re.findall(r"\\end([a-zA-Z]+)", closing) if f"\\{name}" in opening]
    names = [n for n in names if n not in ("group", "csname", "graf") and n not in reader.macros]
    return [environment_named(reader, name) for name in names]


def _new_theorem(reader: Reader, cursor: Cursor, command: str) -> None:
    cursor.star()
    options, name = cursor.options(), cursor.word()
    cursor.optional()
    title = options.rpartition("name=")[2] if command == "declaretheorem" else cursor.word()
    cursor.optional()
    role = statement_role(title.partition(",")[0], name)
    signature = "otm" if command == "newtcbtheorem" else "h"
    _record(reader, name, Environment("prose", Role.THEOREM if role is None else role, signature))


def _new_box(reader: Reader, cursor: Cursor, command: str) -> None:
    cursor.optional()
    name = cursor.word()
    letters = "".join({"m": "t"}.get(specifier, "o") for specifier in latex_signature(cursor))
    _record(reader, name, Environment("prose", statement_role(name) or Role.PLAIN, letters or "o"))


def _new_list(reader: Reader, cursor: Cursor, command: str) -> None:
    _record(reader, cursor.word(), ENVIRONMENTS["itemize"])
    cursor.argument(), cursor.argument()


def _new_listing(reader: Reader, cursor: Cursor, command: str) -> None:
    option, name = cursor.options(), cursor.word()
    if command == "newminted":
        name = option or f"{name}code"
    _record(reader, name, Environment("listing"))
    latex_signature(cursor)
    while cursor.peek() == "{":
        cursor.argument()


def _comment(reader: Reader, cursor: Cursor, command: str) -> None:
    """The comment package. An included environment goes through a file, and is typeset as usual."""
    _record(
        reader,
        cursor.word(),
        Environment("comment" if "exclude" in command else "prose", signature=""),
    )


HANDLERS: dict[str, Handler] = {
    name: handler
    for handler, names in {
        _new_environment: """newenvironment renewenvironment provideenvironment NewEnviron
            RenewEnviron NewDocumentEnvironment RenewDocumentEnvironment
            DeclareDocumentEnvironment""",
        _new_theorem: "newtheorem spnewtheorem declaretheorem newmdtheoremenv newtcbtheorem",
        _new_box: "newtcolorbox newmdenv",
        _new_list: "newlist",
        _new_listing: """lstnewenvironment DefineVerbatimEnvironment CustomVerbatimEnvironment
            newminted newtcblisting NewTCBListing DeclareTCBListing""",
        _comment: "includecomment excludecomment includeversion excludeversion",
    }.items()
    for name in names.split()
}
