"""What LaTeX and its common packages mean by their commands and environments.

A signature has a letter for each argument: `s` a star, `o` an option, `m` an argument that is not
prose, `u` an address, `p` prose that can hold a mark, `t` prose that cannot, `h` an optional
title, `c` a table's columns.
"""

import re
from typing import NamedTuple

from bbi_filter.model.manuscript import Role


def _by_name(table: dict[str, str]) -> dict[str, str]:
    return {name: signature for signature, names in table.items() for name in names.split()}


INLINE = {
    name: (signature, role)
    for role, table in {
        Role.EMPHASIS: {"p": "emph textit textsl", "t": "underline uline ul mkbibemph"},
        Role.STRONG: {"p": "textbf", "t": "hl strong alert"},
        Role.CODE: {"t": "texttt"},
        Role.LINK: {"out": "href", "ot": "hyperref", "mt": "hyperlink"},
        Role.PLAIN: {
            "p": "textrm textsf textsc textup textmd textnormal unexpanded fbox",
            "t": """mbox text textsuperscript textsubscript MakeUppercase MakeLowercase
                MakeTextUppercase MakeTextLowercase uppercase lowercase so caps newthought sout st
                smash textls nohyphens oldstylenums textnhtt""",
            "oot": "makebox framebox",
            "omp": "textcolor foreignlanguage colorbox",
            "omomp": "fcolorbox",
            "omt": "rotatebox",
            "ot": "added",
            "otm": "replaced",
            "moot": "raisebox",
            "mot": "scalebox",
            "smmt": "resizebox",
            "mt": "hypertarget",
            "tm": "texorpdfstring",
            "ott": "lettrine",
            "mmt": "multicolumn",
            "omomot": "multirow",
        },
    }.items()
    for name, signature in _by_name(table).items()
}
LETTERSPACING = {"so", "caps", "textls", "newthought"}
"""They widen the space that follows them, unless a mark stands before it."""
SWITCHES = {
    **dict.fromkeys(("em", "it", "itshape", "sl", "slshape"), Role.EMPHASIS),
    **dict.fromkeys(("bf", "bfseries"), Role.STRONG),
    **dict.fromkeys(("tt", "ttfamily"), Role.CODE),
    **dict.fromkeys(("rm", "normalfont", "upshape"), Role.PLAIN),
}
SILENT = _by_name({
    "": """noindent indent centering raggedright raggedleft sloppy fussy tiny scriptsize
        footnotesize small normalsize large Large LARGE huge Huge sc scshape sf sffamily rmfamily
        mdseries selectfont boldmath unboldmath leavevmode nobreak unskip ignorespaces strut null
        phantomsection makeatletter makeatother hline endhead endfirsthead endfoot endlastfoot
        maketitle tableofcontents listoffigures listoftables tightlist qed qedhere frenchspacing
        global long outer expandafter noexpand protected relax protect normalcolor raggedbottom
        flushbottom FloatBarrier lsptoprule lspbottomrule samepage hyp""",
    "o": """nopagebreak nolinebreak pagebreak footnotemark toprule midrule bottomrule addlinespace
        printbibliography printglossary printglossaries largerpage""",
    "m": """pagestyle thispagestyle pagenumbering stepcounter refstepcounter markright chaptermark
        sectionmark bibliographystyle nocite hyphenation selectlanguage cline phantom
        hphantom vphantom date thanks typeout message graphicspath includeonly hypersetup lstset
        tikzset pgfplotsset forestset geometry newgeometry linespread newlength theoremstyle
        usetikzlibrary glossary noalign ohead ihead chead lhead rhead lfoot rfoot cfoot subtitle
        dedication""",
    "sm": "vspace enlargethispage addvspace needspace Needspace",
    "om": """color pagecolor rowcolor cellcolor fancyhead fancyfoot bookmark todo deleted
        captionsetup setlist includepdf glsadd""",
    "mo": "newcounter",
    "mm": """setlength addtolength addtocounter markboth addtocontents fontsize settowidth
        numberwithin currentpdfbookmark sbox savebox""",
    "omm": "pdfbookmark rule nomenclature",
    "mmm": "addcontentsline definecolor",
})  # fmt: skip
SPACES = _by_name({
    "": "newline hfill hfil dotfill hrulefill enskip break and",
    "o": "linebreak",
    "sm": "hspace",
})  # fmt: skip
BREAKS = _by_name({
    "": """par smallskip medskip bigskip vfill newpage clearpage cleardoublepage smallbreak
        medbreak bigbreak tabularnewline""",
})  # fmt: skip
REFERENCES = _by_name({
    "sm": "ref pageref eqref autoref cref Cref vref Vref nameref cpageref url nolinkurl",
    "soom": "includegraphics",
    "m": "arabic roman Roman alph Alph value ding",
    "": "today thechapter thesection thepage",
})  # fmt: skip
CITATIONS = _by_name({
    "soot": """cite citep citet citealt citealp citeauthor citeyear citeyearpar parencite textcite
        autocite footcite Cite Citet Textcite""",
})  # fmt: skip
PASSAGES = {
    **dict.fromkeys(
        ("caption", "subcaption", "captionabove", "captionbelow"), ("soot", Role.CAPTION)
    ),
    **dict.fromkeys(("captionbox", "subcaptionbox"), ("sotoot", Role.CAPTION)),
    **dict.fromkeys(("ffigbox", "ttabbox", "fcapside"), ("ooott", Role.PLAIN)),
    "captionof": ("smot", Role.CAPTION),
    "epigraph": ("tt", Role.QUOTATION),
    "blockquote": ("oot", Role.QUOTATION),
    "centerline": ("t", Role.PLAIN),
    "parbox": ("ooomp", Role.PLAIN),
    "minisec": ("t", Role.TITLE),
}
NOTES = _by_name({
    "op": "footnote footnotetext endnote endnotetext pagenote",
    "oot": "sidenote",
    "ot": "marginpar",
    "oto": "marginnote",
})  # fmt: skip

DEFINING = re.compile(
    r"(new|key|my|def|index|gloss|first)?(term|concept|keyword)s?|def(ine|n|ined|word|emph)|dfn|vocab",
    re.IGNORECASE,
)
"""The names that authors give to a macro for the term being defined."""
KEYED = re.compile(
    r"ref$|ref[a-z]?s$|^ref|cite|label|url|link|graphic|image|fig|input|include|file|colou?r|style"
    r"|^set|set(up)?$|^new(?!term)|^gls|^acr?[slfp]*$|^xy|tikz|^pgf|^ps|tree|todo|^if|^the|index|^SI$|^qty",
    re.IGNORECASE,
)
"""The names of unknown macros whose arguments are no text."""


class Environment(NamedTuple):
    kind: str = "prose"
    """`prose`; `text`, which takes no mark; `picture`; `maths`; `listing`; `comment`;
    or `unknown`, where only its content can tell."""
    role: Role = Role.PLAIN
    signature: str = "o"
    in_argument: bool = False
    """Whether it collects its body as a macro does its argument."""


ENVIRONMENTS = {
    name: Environment(kind, role, signature)
    for (kind, role), table in {
        ("prose", Role.PLAIN): {
            "": """center flushleft flushright sloppypar samepage abstract small footnotesize
                scriptsize normalsize large Large em itshape bfseries raggedright singlespace
                doublespace onehalfspace landscape fullwidth framed shaded leftbar appendices
                subappendices subequations latexonly sffamily NoHyper Center FlushLeft justify
                RaggedRight nolinenumbers""",
            "so": "linenumbers runninglinenumbers pagewiselinenumbers",
            "omm": "CJK",
            "oo": "frame",
            "ot": "block alertblock exampleblock",
            "o": "columns onlyenv mdframed tcolorbox refsection refsegment threeparttable",
            "om": "otherlanguage addmargin column",
            "m": "spacing",
            "moo": "multicols",
            "mm": "adjustwidth",
            "mt": "tblsfilledsymbol tblsframedsymbol",
            "ooom": "minipage subfigure subtable",
        },
        ("prose", Role.CAPTION): {
            "o": "sidewaysfigure sidewaystable marginfigure margintable",
            "oo": "figure table SCfigure SCtable",
            "omom": "wrapfigure wraptable",
        },
        ("prose", Role.QUOTATION): {"": "quote quotation", "o": "verse quoting displayquote"},
        ("prose", Role.LIST): {
            "o": """itemize enumerate description compactitem compactenum compactdesc inparaenum
                asparaenum trivlist""",
            "mm": "list",
            "om": "labeling",
        },
        ("prose", Role.TABLE): {
            "oc": "tabular longtable supertabular xtabular",
            "moc": "tabular* tabularx tabulary xltabular",
        },
        ("text", Role.TABLE): {"": "tabbing", "om": "tblr longtblr tabu NiceTabular"},
        ("text", Role.EXERCISE): {"o": "exe xlist xlista xlisti"},
        ("text", Role.EXCLUDED): {"m": "thebibliography", "": "theindex titlepage theglossary"},
        ("maths", Role.PLAIN): {
            "": """equation align alignat flalign gather multline eqnarray displaymath math dmath
                IEEEeqnarray empheq mathpar array""",
        },
        ("picture", Role.PLAIN): {
            "": """tikzpicture tikzcd picture pspicture forest dependency circuitikz xy axis asy
                prooftree algorithmic algorithm avm lrbox mplibcode""",
        },
        ("listing", Role.PLAIN): {
            "": """verbatim Verbatim BVerbatim LVerbatim SaveVerbatim VerbatimOut lstlisting
                minted alltt Highlighting boxedverbatim spverbatim tcblisting luacode""",
        },
        ("comment", Role.PLAIN): {"": "comment filecontents htmlonly rawhtml"},
    }.items()
    for name, signature in _by_name(table).items()
}
for _name in ("tabularx", "tabulary", "xltabular", "frame"):
    ENVIRONMENTS[_name] = ENVIRONMENTS[_name]._replace(in_argument=True)

_STATEMENTS = {
    Role.DEFINITION: r"d[eé]fin[ia]\w*|defn?|dfn|defi|notation|terminology",
    Role.EXERCISE: r"ex(ample|ercise|ercice|emple|er|o|c|mp|a)?s?|xca|proof|solution|problem"
    r"|question|answer|hint|beispiel|aufgabe|übung|beweis|preuve|démonstration",
    Role.THEOREM: r"th[eé]or[eè]me?|thm|lemm[ae]|lem|cor(ollary|ollaire)?|prop(osition)?|axiom"
    r"|conjecture|claim|fact|principle|satz|korollar",
    Role.PLAIN: r"remark|remarque|rem|rmk|note|observation|bemerkung",
}
UNREADABLE = re.compile(
    r"code|(?<!pro)(?<!ad)verb|listing|^lst|tikz|picture|(?<!s)tree|diagram|matrix|align|equation"
    r"|^eq|plot|(?<!para)(?<!epi)(?<!mono)graph$|LTXexample"
    r"|algorithm|output|shell|console|terminal|python|^py|^sage|^S(in|out|chunk)|knitr",
    re.IGNORECASE,
)
"""The names of unknown environments that hold no prose."""
PERHAPS_VERBATIM = re.compile(
    r"session|(?<!de)(?<!manu)script|repl$|prompt|snippet|source|program|literal|^raw|ascii|^pre$"
    r"|tt$|log$|file|example|demo|upper|lower|caps|comment|hid(e|den)",
    re.IGNORECASE,
)
"""The names of unknown environments that might print a mark as it is spelled, or garble it."""
VERBATIM_CODE = re.compile(
    r"verbatim|\\(catcode|dospecials|@makeother|obeyspaces|lst@|FV@)", re.IGNORECASE
)
"""What shows that a definition makes a listing."""
FLOATING_CODE = ("algorithm", "algorithm2e", "listing", "codelisting")
"""Floats of which only the caption is prose."""
SIDE_FLOATS = re.compile("wrap|margin|SC")
"""They may begin within a line, which a mark at their top would fill."""
PLAIN_CAPTIONS = re.compile(r"(ext)?(book|report|article)|scr\w+|memoir|ams\w+")
"""Classes whose `\\caption` is known to bear a mark. That of others, such as Tufte's, breaks."""
OWN_PAGES = ("frame", "landscape", "titlepage")
"""Environments after which a mark is already on the next page."""


def statement_role(*names: str) -> Role | None:
    """The role of a theorem-like environment, by its name or title."""
    for name in names:
        for role, pattern in _STATEMENTS.items():
            if re.fullmatch(rf"(my)?({pattern})\*?", name.strip(), re.IGNORECASE):
                return role
    return None
