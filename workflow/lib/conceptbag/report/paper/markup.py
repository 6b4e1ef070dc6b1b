"""Tables and text as LaTeX and as Markdown, in which users' text stays text."""

import re
from collections.abc import Iterable

from conceptbag.report.paper.pages import Table, page_parts
from conceptbag.report.words.wording import printable

_LATEX = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
    "−": "$-$",
    "–": "--",
    "×": r"$\times$",
    "“": "``",
    "”": "''",
    "ξ": r"$\xi$",
    "γ": r"$\gamma$",
    "β": r"$\beta$",
}
# Some pairs of marks become another, such as -- a dash.
_IN_LATEX = re.compile(f"[{re.escape(''.join(_LATEX))}]|([-,'])(?=\\1)")
# Where a long name may go on in a new line: after a mark, or with a hyphen in a very long word.
_AFTER_MARK = re.compile(r"(?<=\w[_/+.])(?=[^\W\d])")
_IN_LONG_WORD = re.compile(r"[^\W_]{12}(?=[^\W_]{6})")
_NAMES = r">{\raggedright\arraybackslash\hangindent=1em}X"
_HEADINGS = r"@{}>{\raggedright\arraybackslash}p{\linewidth}@{}"
_IN_MARKDOWN = re.compile(r"[\\`*\[\]<>|#$~&]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")


def latex(text: str) -> str:
    return r"\allowbreak{}".join(map(_latex_piece, _AFTER_MARK.split(printable(text))))


def _latex_piece(text: str) -> str:
    # A null, which no printable text has, keeps each hyphen's place while the rest is escaped.
    text = _IN_LONG_WORD.sub("\\g<0>\0", text)
    text = _IN_LATEX.sub(lambda found: _LATEX.get(found[0], found[0] + "{}"), text)
    return text.replace("\0", r"\-")


def markdown(text: str) -> str:
    return _IN_MARKDOWN.sub(lambda found: "\\" + found[0], printable(text))


def latex_tables(tables: Iterable[Table]) -> str:
    needs = "% Needs \\usepackage{booktabs,tabularx}. For other scripts than Latin, use lualatex.\n"
    return "\n".join([needs, *(_latex_table(part) for own in tables for part in page_parts(own))])


def _latex_table(table: Table) -> str:
    """It spans the page, in an article of one column or two. A wider page gets wider gaps."""
    count, header = len(table.header), [latex(table.header[0])]
    for column in range(1, count):
        own = list(map(latex, table.heading_lines(column)))
        header.append(r"\shortstack[r]{" + r"\\".join(own) + "}" if own[1:] else own[0])
    span = rf"\addlinespace\multicolumn{{{count}}}{{{_HEADINGS}}}"
    rows = (
        " & ".join(map(latex, row)) if row[1:] else rf"{span}{{\textbf{{{latex(row[0])}}}}}"
        for row in table.rows
    )
    lines = [
        r"\begin{table*}[tp]",
        rf"\caption{{{latex(table.caption)}}}",
        rf"\label{{tab:{table.label}}}",
        r"\smallskip\fontsize{8}{9.5}\selectfont",
        r"\setlength{\tabcolsep}{\dimexpr 3pt + (\linewidth - 345pt) / 30\relax}",
        r"\begin{tabularx}{\linewidth}{@{}" + _NAMES + "r" * (count - 1) + "@{}}",
        *(r"\toprule", " & ".join(header) + r" \\", r"\midrule"),
        *(row + r" \\" for row in rows),
        r"\bottomrule",
        r"\end{tabularx}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def markdown_tables(tables: Iterable[Table]) -> str:
    return "\n".join(map(_markdown_table, tables))


def _markdown_table(table: Table) -> str:
    figures = len(table.header) - 1
    header, *rows = (
        f"| {' | '.join(map(markdown, row))} |"
        if row[1:]
        else f"| **{markdown(row[0])}** |" + " |" * figures
        for row in (table.header, *table.rows)
    )
    rule = "|:--|" + "--:|" * figures
    return "\n".join([markdown(table.caption), "", header, rule, *rows]) + "\n"
