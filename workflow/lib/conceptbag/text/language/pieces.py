"""Stand-ins for words, in the scripts that put no blanks between them.

This goes by the script, since one text is too little to measure its `Writing`.
"""

import regex

_IDEOGRAPHS, _LETTERS = r"\p{Han}\p{Hiragana}\p{Katakana}ー", r"\p{Line_Break=Complex_Context}"
UNSPACED = regex.compile(f"[{_IDEOGRAPHS}{_LETTERS}]")
_RUNS = regex.compile(f"([{_IDEOGRAPHS}]+)|([{_LETTERS}]+)|[^{_IDEOGRAPHS}{_LETTERS}]+")
_WITH_MARKS = regex.compile(r"\X")


def pieces(word: str, ideographs: int, letters: int) -> list[str]:
    """Overlapping stretches of so many ideographs, or letters of a script such as Thai.

    A word of any other script stays whole.
    """
    if word.isascii() or not UNSPACED.search(word):
        return [word]
    found = []
    for run in _RUNS.finditer(word):
        units = _WITH_MARKS.findall(run[0])
        size = min(len(units), ideographs if run[1] else letters if run[2] else len(units))
        found += ["".join(units[start : start + size]) for start in range(len(units) - size + 1)]
    return found
