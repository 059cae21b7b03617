"""Learn the book's own macros, and expand them."""

import re
from dataclasses import dataclass
from string import punctuation

from bbi_filter.formats.latex.reading import glossary, vocabulary
from bbi_filter.formats.latex.reading.blocks import begin_section
from bbi_filter.formats.latex.reading.cursor import COMMAND, Call, Cursor, Macro, uncommented
from bbi_filter.formats.latex.reading.includes import extend_input_path
from bbi_filter.formats.latex.reading.inline import styled
from bbi_filter.formats.latex.reading.literal import inline_code, macro_arguments
from bbi_filter.formats.latex.reading.marks import index_mark
from bbi_filter.formats.latex.reading.outline import DEPTHS
from bbi_filter.formats.latex.reading.reader import Handler, Reader
from bbi_filter.formats.latex.reading.unknown import unknown_command
from bbi_filter.model.manuscript import Role

_CALL_COST = 20
_MOST_INTRICATE = 4
"""How deep to expand macros that use unknown commands. Deeper ones hold code, not prose."""
_PARAMETER_TEXT = re.compile(r"[^{}]{0,200}(?=\{)")
_SPECIFIER = re.compile(r"([a-zA-Z])((?:\{(?:[^{}]|\{[^{}]*\})*\})*)")
_LET = re.compile(r"=?\s*(\\[a-zA-Z@]+|\\?.)", re.DOTALL)
_CATCODES = re.compile(
    r"\\(catcode|dospecials|@sanitize|@makeother|[vV]erb\b|lstinline|mintinline)"
)
_MATHS = re.compile(r"\$[^$]*\$|\\ensuremath\s*\{.*\}", re.DOTALL)
_ENDS = re.compile(r"\\end\{[^}]*\}|\\[])]|(?<!\\)\$\$?")
_WRITES = re.compile("index|idx|write|gobble", re.IGNORECASE)
_ARGUMENTS = r"(\s*(\\@[a-z]+|\[[^][]*\]|\{([^{}]|\{([^{}]|\{[^{}]*\})*\})*\}))*"
_BY_LETTER = {*vocabulary.LETTERSPACING, "ul", "hl", "st"}
"""They take their argument apart, and a mark in it too."""
_SECTIONING = re.compile(r"(?:my)?(part|chapter|(?:sub)*section)", re.IGNORECASE)


@dataclass(frozen=True)
class _Alias:
    """A command that bbi knows, under another name."""

    handler: Handler
    name: str

    def __call__(self, reader: Reader, cursor: Cursor, alias: str) -> None:
        self.handler(reader, cursor, self.name)


def define(reader: Reader, name: str, macro: Macro) -> None:
    if name in ("printindex", "see", "seealso", "caption"):
        reader.apparatus.defined[name] = len(macro.signature)
    if name == "input@path":
        extend_input_path(reader, macro.body)
    if name in reader.fixed:
        _redefine_fixed(reader, name, macro)
        return
    # Whatever else its wrapper does, a glossary's command prints its entry.
    if name in glossary.HANDLERS and name in _meanings(reader, macro):
        return
    # A package's definition of a known command is too low-level to follow, so it is ignored.
    known = name in reader.handlers and name not in reader.macros
    internal = reader.files.in_package or "@" in macro.body or "\\begin{exe}" in macro.body
    if not name or (known and internal):
        return
    reader.macros[name] = macro
    reader.handlers[name] = _expand
    for end in _ENDS.findall(macro.body):
        opening = end.replace("\\end", "\\begin").replace("]", "[").replace(")", "(")
        if macro.body.count(end) % 2 if "$" in end else opening not in macro.body:
            reader.closers.setdefault(end, {})[name] = None


def _meanings(reader: Reader, macro: Macro) -> set[str]:
    """The commands in a body, under their first names."""
    handlers = ((name, reader.handlers.get(name)) for name in COMMAND.findall(macro.body))
    return {handler.name if isinstance(handler, _Alias) else name for name, handler in handlers}


def _redefine_fixed(reader: Reader, name: str, macro: Macro) -> None:
    """Such a command keeps its meaning, unless marks would then change what the book prints."""
    if name == "index" and _prints(reader, macro):
        if reader.printing and reader.groups:
            reader.state = reader.state._replace(safe=False)
        else:
            reader.macros[name], reader.handlers[name] = macro, _expand
            reader.apparatus.own_index = reader.spot(reader.files.open[-1])
    elif name in vocabulary.INLINE and _meanings(reader, macro) & _BY_LETTER:
        role = vocabulary.INLINE[name][1]
        reader.handlers[name] = _Alias(styled("t", role), "so")


def _prints(reader: Reader, macro: Macro) -> bool:
    """Whether a definition of `\\index` does more than to pass its entry on, or to drop it."""
    if reader.files.in_package and "@" in macro.body:
        return False
    calls = "|".join(
        re.escape(name)
        for name in COMMAND.findall(macro.body)
        if _WRITES.search(name) or "index" in _meanings(reader, Macro(f"\\{name}"))
    )
    if not macro.signature:
        return not calls and bool(macro.body.strip())
    rest = re.sub(rf"\\({calls})(?![a-zA-Z]){_ARGUMENTS}", "", macro.body) if calls else macro.body
    return f"#{len(macro.signature)}" in rest


def latex_signature(cursor: Cursor) -> tuple[str, ...]:
    """Take the `[2][default]` of `\\newcommand`."""
    count = cursor.options()
    default = cursor.optional()
    signature = ["m"] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    return ("o" + default.tex(), *signature[1:]) if default else tuple(signature)


def document_signature(specification: str) -> tuple[str, ...] | None:
    """Read the `s O{default} m` of `\\NewDocumentCommand`; None for the rarer kinds."""
    found = _SPECIFIER.findall(re.sub(r">\s*\{[^}]*\}", "", specification))
    if any(letter not in "smoOvb" for letter, _ in found):
        return None
    return tuple(letter.lower() + default[1:-1] for letter, default in found)


def _name(cursor: Cursor) -> str:
    found = COMMAND.fullmatch(cursor.word())
    return found[1] if found else ""


def _body(cursor: Cursor) -> str:
    return uncommented(cursor.argument().tex())


def _new_command(reader: Reader, cursor: Cursor, command: str) -> None:
    cursor.star()
    name = _name(cursor)
    signature = (
        document_signature(cursor.word()) if "Document" in command else latex_signature(cursor)
    )
    body = _body(cursor)
    if command.lower().startswith("provide") and name in reader.handlers:
        return
    if signature is not None:
        define(reader, name, Macro(body, signature))


def _new_operator(reader: Reader, cursor: Cursor, command: str) -> None:
    cursor.star()
    define(reader, _name(cursor), Macro(f"\\ensuremath{{\\mathrm{{{_body(cursor)}}}}}"))


def _def(reader: Reader, cursor: Cursor, command: str) -> None:
    name = _name(cursor)
    parameters = cursor.take(_PARAMETER_TEXT)
    if not parameters:
        return
    body = _body(cursor)
    lead, *endings = re.split(r"#+[1-9]", uncommented(parameters[0]))
    if not lead.strip() and name != "csname":
        signature = tuple(f"u{end.strip() or ' '}" if end else "m" for end in endings)
        define(reader, name, Macro(body, signature))


def _let(reader: Reader, cursor: Cursor, command: str) -> None:
    name = _name(cursor)
    if name == "csname":
        cursor.until(re.compile(r"\\endcsname"))
    found = _LET.match(cursor.word()) if command != "let" else cursor.take(_LET)
    other = found[1].removeprefix("\\") if found else ""
    if name == "index" and "index" in _meanings(reader, Macro(f"\\{other}")):
        reader.handlers[name], reader.apparatus.own_index = index_mark, None
    elif name in reader.fixed and (other in reader.macros or other in vocabulary.INLINE):
        _redefine_fixed(reader, name, reader.macros.get(other, Macro(f"\\{other}{{#1}}", ("m",))))
    if name in reader.fixed or name in ("csname", "expandafter", ""):
        return
    if reader.files.in_package and name in reader.handlers and name not in reader.macros:
        return
    if name.startswith("if") and other.startswith("if") and other[2:] in reader.flags:
        reader.flags[name[2:]] = reader.flags[other[2:]]
    if other in reader.macros and reader.handlers.get(other) is _expand:
        define(reader, name, reader.macros[other])
    elif handler := reader.handlers.get(other):
        reader.macros.pop(name, None)
        reader.handlers[name] = handler if isinstance(handler, _Alias) else _Alias(handler, other)
    else:
        reader.macros.pop(name, None)
        reader.handlers.pop(name, None)


def _new_code_command(reader: Reader, cursor: Cursor, command: str) -> None:
    """`\\newmintinline[name]{language}{options}` and fancyvrb's `\\CustomVerbatimCommand`."""
    option, first = cursor.options(), cursor.word()
    reader.handlers[option or (first[1:] if first[:1] == "\\" else first + "inline")] = inline_code
    cursor.argument()


def _short_verbatim(reader: Reader, cursor: Cursor, command: str) -> None:
    cursor.star(), cursor.optional()
    fence = cursor.word()[-1:]
    if fence and fence in punctuation and fence not in "\\{}":
        removes = "Delete" in command or "Undefine" in command
        reader.set_fences("" if removes else fence, fence)


def _is_plain(reader: Reader, macro: Macro) -> bool:
    names = COMMAND.findall(_MATHS.sub("", macro.body))
    return all(specifier[0] in "smo" for specifier in macro.signature) and all(
        name in reader.handlers
        and not name.startswith("if")
        and name not in (*HANDLERS, "catcode", "dospecials")
        for name in names
    )


def _expand(reader: Reader, cursor: Cursor, name: str) -> None:
    macro = reader.macros[name]
    intricate = sum(not active.plain for active in reader.expanding)
    if intricate >= _MOST_INTRICATE or any(macro is active for active in reader.expanding):
        unknown_command(reader, cursor, name)
        return
    reader.charge(len(macro.body) + _CALL_COST)
    if not macro.signature and cursor.source and reader.printing and _CATCODES.search(macro.body):
        inline_code(reader, cursor, name) if cursor.peek() in '{|!+"' else reader.prose.unsettle()
        return
    arguments = macro_arguments(cursor, macro.signature)
    if (
        (title := _SECTIONING.fullmatch(name))
        and arguments
        and arguments[-1]
        and "input" not in macro.body
    ):
        depth = DEPTHS.get(title[1].lower(), DEPTHS["paragraph"])
        if not re.search(r"\\(include|import|subfile)\b", macro.body):
            begin_section(reader, arguments[-1], depth, f"\\{title[1].lower()}{{" in macro.body)
            return
    if macro.plain is None:
        macro.plain = _is_plain(reader, macro)
    body = Cursor(macro.body, 0, len(macro.body), None, Call(macro, arguments), cursor)
    reader.expanding.append(macro)
    try:
        if arguments and vocabulary.DEFINING.fullmatch(name):
            reader.read_inside(body, role=reader.state.role | Role.DEFINED)
        else:
            reader.read(body)
    finally:
        reader.expanding.pop()
    reader.settle(cursor) if macro.plain else reader.prose.unsettle()


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(
        """newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd
        NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand DeclareDocumentCommand
        NewExpandableDocumentCommand""".split(),  # noqa: SIM905
        _new_command,
    ),
    "DeclareMathOperator": _new_operator,
    **dict.fromkeys(("def", "gdef", "edef", "xdef"), _def),
    **dict.fromkeys(("let", "LetLtxMacro", "NewCommandCopy", "RenewCommandCopy"), _let),
    **dict.fromkeys(("newmintinline", "CustomVerbatimCommand"), _new_code_command),
    **dict.fromkeys(("MakeShortVerb", "DefineShortVerb", "lstMakeShortInline"), _short_verbatim),
    **dict.fromkeys(
        ("DeleteShortVerb", "UndefineShortVerb", "lstDeleteShortInline"), _short_verbatim
    ),
}
