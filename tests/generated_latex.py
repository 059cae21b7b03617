"""Seeded books that hold every awkward piece of LaTeX."""

import random
import re

from latex_books import (
    document,
)

PREAMBLE = r"""\usepackage{amsmath,graphicx,listings,tabularx,tikz,xspace,microtype,url}
\newcommand{\term}[1]{\emph{#1}}\newcommand{\figref}[1]{Figure~\ref{#1}}
\newcommand{\twice}[1]{\textbf{#1}\marginpar{#1}}\newcommand{\Tide}{Tide\xspace}
\newcommand{\aside}[1]{\footnote{#1}}\newcommand{\both}[2]{#1 #2}
\def\be{\begin{equation}}\def\ee{\end{equation}}
\lstnewenvironment{session}{}{}\newtheorem{theorem}{Theorem}
\newenvironment{sketch}{\begin{tikzpicture}}{\end{tikzpicture}}"""
INLINE = r"""
wave
Away,
coffee---offer
difficult.
``Yaw''
\emph{leaf},
\emph{half off}
{\it of\/}
{\bf staff}
\term{cliff}.
\twice{fjord}
\Tide
\Tide{}
\both a b
na\"\i ve
G\"{o}del
hy\-phen
A.\@
Mr.~Vane
e.g.\ this
$f$,
\(x y\)
\verb|a b|
\texttt{a b}
\url{a.b/c}
\mbox{no break}
\figref{a b}
text\footnote{A note, \emph{brief}}
text.\aside{Another one.}
\MakeUppercase{loud word}
word\label{here}
\kern 2pt word
\vrule width 1pt height 2pt\relax
\LaTeX{}
(internationalization)
two\\ lines
""".strip().splitlines()
BLOCKS = [
    "\n@\n\n",
    "% a comment\n@ ",
    "\\section{A title} @\n\n",
    "\\paragraph{Run in} @\n\n",
    "\\begin{itemize}\\item @\\item[a b] @\\end{itemize}",
    "\\begin{quote}\n@\n\\end{quote}\n",
    "\\begin{theorem}[Its name]@\\end{theorem}",
    "@ \\[ a b \\] @ \\be c d \\ee @\n\n",
    "\\begin{center}\\begin{tabular}{ll}a \\emph{f}& b f\\\\ [1ex]\n\\hline c & d"
    "\\end{tabular}\\end{center}",
    "\\begin{tabularx}{9cm}{X}some of it\\end{tabularx}\n\n",
    "\\begin{figure}[h]a picture\\caption{Its caption}\\end{figure}\n",
    "\\begin{session}\nls {a b\n\\end{session}\n",
    "\\begin{sketch}\\node at (0, 0) {a b};\\end{sketch}\n\n",
    "\\iffalse not this \\fi @\n\n",
]


def generated(seed, blocks):
    rng = random.Random(seed)

    def words(_):
        chosen = rng.choices(INLINE, k=rng.randint(1, 25))
        return "".join(word + rng.choice([" ", " ", "\n", "  "]) for word in chosen) + "end"

    return document(re.sub("@", words, "".join(rng.choices(BLOCKS, k=blocks))), PREAMBLE)
