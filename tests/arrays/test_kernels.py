import sys

import numpy as np
import pytest

from conceptbag.arrays import kernels

HELPER = """
def scaled(value, factor):
    return {} * value / factor
"""
SOURCE = """
from conceptbag.arrays.kernels import Float64s, Int32s, Kernel
from scaling_helper import scaled

@Kernel
def fill(values: Int32s, count: int, factor: int, out: Float64s) -> None:
    for place in range(count):
        out[place] = scaled(values[place], factor)
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a module's kernel as a new process would, and gives its result and if it compiled."""
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    compiled, compile_kernel = [], kernels.Kernel._compiled

    def counting(kernel, cache):
        compiled.append(kernel)
        return compile_kernel(kernel, cache)

    monkeypatch.setattr(kernels.Kernel, "_compiled", counting)

    def run(number):
        (tmp_path / "scaling.py").write_text(SOURCE)
        (tmp_path / "scaling_helper.py").write_text(HELPER.format(number))
        compiled.clear()
        out = np.zeros(3)
        __import__("scaling").fill(np.arange(6)[::2], 3, 2, out)
        del sys.modules["scaling"], sys.modules["scaling_helper"]
        return out.tolist(), bool(compiled)

    return run


@pytest.mark.skipif(sys.platform != "linux", reason="numba keeps the kernels elsewhere")
def test_a_kernel_is_compiled_again_only_after_an_edit_or_damage(run, tmp_path):
    assert [run(1), run(1)] == [([0, 1, 2], True), ([0, 1, 2], False)]
    (kept,) = tmp_path.glob("__pycache__/*.o")
    kept.write_bytes(kept.read_bytes()[:200])
    assert run(1) == ([0, 1, 2], True)
    assert run(10) == ([0, 10, 20], True)


@pytest.mark.skipif(sys.platform != "linux", reason="numba keeps the kernels elsewhere")
def test_a_kernel_is_kept_in_the_home_folder_if_it_cannot_be_beside_its_source(run, tmp_path):
    (tmp_path / "__pycache__").write_text("A file, so no folder can be made.")
    assert [run(1), run(1)] == [([0, 1, 2], True), ([0, 1, 2], False)]
    assert len(list(tmp_path.glob("home/numba/*.o"))) == 1


def test_a_kernel_runs_through_numba_on_other_systems(run, monkeypatch):
    monkeypatch.setattr(kernels, "sys", type("System", (), {"platform": "darwin"}))
    assert run(2)[0] == [0, 2, 4]
