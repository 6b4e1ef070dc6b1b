import importlib
import sys

import pytest

HEAD = "from conceptbag.arrays.compiling import compiled\n"
LOOP = "@compiled()\ndef {}():\n    return {}\n"
SOURCES = {
    "constants": "SCALE = 10\n",
    "inner": HEAD + LOOP.format("inner", 1),
    "middle": HEAD + "from loops.inner import inner\n" + LOOP.format("middle", "inner()"),
    "outer": HEAD
    + "from loops.constants import SCALE\nfrom loops.middle import middle\n"
    + LOOP.format("outer", "SCALE * middle()"),
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Imports the package anew, and gives the result and whether it came from the cache."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "loops").mkdir()
    for name, source in SOURCES.items():
        (tmp_path / f"loops/{name}.py").write_text(source)

    def run():
        outer = importlib.import_module("loops.outer").outer
        result = outer()
        for name in ("loops", *(f"loops.{name}" for name in SOURCES)):
            del sys.modules[name]
        return result, bool(outer.stats.cache_hits)

    return run


def test_an_edit_to_inlined_code_or_a_constant_is_compiled_again(run, tmp_path):
    assert [run(), run()] == [(10, False), (10, True)]
    (tmp_path / "loops/inner.py").write_text(HEAD + LOOP.format("inner", 22))
    assert run() == (220, False)
    (tmp_path / "loops/constants.py").write_text("SCALE = 3\n")
    assert run() == (66, False)
