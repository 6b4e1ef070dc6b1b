"""Words as ranges of one array of code points, which kernels read with no Python string."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conceptbag.arrays.kernels import Uint32s
from conceptbag.arrays.matrices import Integers
from conceptbag.text.terms import sizes_of


@dataclass(frozen=True)
class PackedWords:
    code_points: Uint32s
    starts: Integers
    ends: Integers

    @classmethod
    def of(cls, words: "Sequence[str] | PackedWords") -> "PackedWords":
        if isinstance(words, PackedWords):
            return words
        lengths = sizes_of(words)
        ends = lengths.cumsum()
        return cls(code_points("".join(words)), ends - lengths, ends)

    @property
    def sizes(self) -> Integers:
        return self.ends - self.starts

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, number: int) -> str:
        return "".join(map(chr, self.code_points[self.starts[number] : self.ends[number]]))


def code_points(text: str) -> Uint32s:
    return np.frombuffer(text.encode("utf-32-le", errors="surrogatepass"), "<u4")
