"""Tables and text as LaTeX and as Markdown, in which users' text stays text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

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
    "ξ": r"$\xi$",
    "γ": r"$\gamma$",
    "β": r"$\beta$",
}
# Some pairs of marks become another, such as -- a dash.
_IN_LATEX = re.compile(f"[{re.escape(''.join(_LATEX))}]|([-,'])(?=\\1)")
_IN_MARKDOWN = re.compile(r"[\\`*\[\]<>|#$~&]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")


class Table(NamedTuple):
    label: str
    caption: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int  # these come first, and are aligned left


def latex(text: str) -> str:
    return _IN_LATEX.sub(lambda found: _LATEX.get(found[0], found[0] + "{}"), printable(text))


def markdown(text: str) -> str:
    return _IN_MARKDOWN.sub(lambda found: "\\" + found[0], printable(text))


def latex_tables(tables: Iterable[Table]) -> str:
    needs = "% Needs \\usepackage{booktabs,graphicx}. For other scripts than Latin, use lualatex.\n"
    return "\n".join([needs, *map(_latex_table, tables)])


def _latex_table(table: Table) -> str:
    header, *rows = (" & ".join(map(latex, row)) + r" \\" for row in (table.header, *table.rows))
    columns = "l" * table.text_columns + "r" * (len(table.header) - table.text_columns)
    lines = [
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{latex(table.caption)}}}",
        rf"\label{{tab:{table.label}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{columns}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def markdown_tables(tables: Iterable[Table]) -> str:
    return "\n".join(map(_markdown_table, tables))


def _markdown_table(table: Table) -> str:
    header, *rows = (f"| {' | '.join(map(markdown, row))} |" for row in (table.header, *table.rows))
    rule = "|" + ":--|" * table.text_columns + "--:|" * (len(table.header) - table.text_columns)
    return "\n".join([markdown(table.caption), "", header, rule, *rows]) + "\n"
