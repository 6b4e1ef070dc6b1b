"""Compiled loops for the path that labels texts, which later processes load without numba.

Importing numba and starting it takes half a second, longer than labelling a thousand texts. So a
kernel is compiled to a plain C function, and kept as an object file that llvmlite alone can load.

A kernel sees each array as a flat pointer: it cannot ask for a length, allocate, raise, or return
a value. It runs without Python's lock. It may use constants and plain functions, and is compiled
again when the source of its module, or of one of those functions' modules, has changed.
"""

import ctypes
import hashlib
import inspect
import os
import platform
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from conceptbag.io.storage import atomic_path

Bytes = NDArray[np.uint8]
Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]
Uint32s = NDArray[np.uint32]
Uint64s = NDArray[np.uint64]
Float32s = NDArray[np.float32]
Float64s = NDArray[np.float64]

_ENTRY = "conceptbag_kernel"
# In numpy's C interface, an array's first field is the address of its data. Asking the array for it
# takes ten times as long, which is more than most kernels take for one text.
_POINTER_AT, _DATA_POINTER = ctypes.c_void_p.from_address, object.__basicsize__


class Kernel:
    """A decorator. Each parameter is annotated as `int`, or as one of the arrays above.

    An array of another type is converted, so one that the kernel writes to must have the right one.
    """

    def __init__(self, function: Callable[..., None]) -> None:
        self._function = function
        annotations = [each.annotation for each in inspect.signature(function).parameters.values()]
        self._types: list[Any] = [
            kind if kind is int else _element_type(kind) for kind in annotations
        ]

    def __call__(self, *arguments: Any) -> None:
        held, passed = [], list[Any]()
        for value, kind in zip(arguments, self._types, strict=True):
            if kind is int:
                passed.append(int(value))
            else:
                held.append(array := np.ascontiguousarray(value, kind))
                passed.append(_POINTER_AT(id(array) + _DATA_POINTER))
        self._entry(*passed)

    @cached_property
    def _entry(self) -> Any:
        address, owner = self._loaded()
        types = [ctypes.c_int64 if kind is int else ctypes.c_void_p for kind in self._types]
        entry: Any = ctypes.CFUNCTYPE(None, *types)(address)
        entry.owner = owner  # not on `self`, where another thread's could replace it
        return entry

    def _loaded(self) -> tuple[int, Any]:
        """The machine code's address, and the object that keeps it in memory."""
        if sys.platform != "linux":  # the only system on which our own loading is tested
            compiled = self._compiled(cache=True)
            return compiled.address, compiled
        import llvmlite
        import llvmlite.binding as llvm

        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        processor = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
        # As numba sets its own up.
        relocation = "static" if platform.machine() == "x86_64" else "default"
        target = llvm.Target.from_default_triple()
        machine = target.create_target_machine(*processor, opt=3, reloc=relocation, jit=True)
        source = Path(inspect.getfile(self._function))
        used = {inspect.getfile(own) for own in [self._function, *_called_by(self._function)]}
        made_from = [Path(file).read_bytes() for file in sorted({__file__, *used})]
        made_from.append(repr([llvmlite.__version__, processor]).encode())
        digest = hashlib.sha256(b"".join(made_from)).hexdigest()[:16]
        name = f"{source.stem}.{self._function.__name__}.{digest}.o"
        code = _cached(name, source, lambda: machine.emit_object(self._module(llvm)))
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        return engine.get_function_address(_ENTRY), engine

    def _module(self, llvm: Any) -> Any:
        compiled = self._compiled(cache=False)
        module = llvm.parse_assembly(compiled.inspect_llvm())
        module.get_function(compiled.native_name).name = _ENTRY
        return module

    def _compiled(self, cache: bool) -> Any:
        import numba
        from numba.extending import register_jitable

        _define_prefetch()
        function = self._function
        options: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "forceinline": True}
        for helper in _called_by(function):
            register_jitable(**options)(helper)
        types = [
            numba.int64 if kind is int else numba.types.CPointer(numba.from_dtype(kind))
            for kind in self._types
        ]
        return numba.cfunc(numba.void(*types), cache=cache, **options)(function)


def _called_by(function: Any) -> set[Any]:
    """The plain functions that a function calls, and those that they call."""
    named = map(function.__globals__.get, function.__code__.co_names)
    helpers = {own for own in named if inspect.isfunction(own)} - {prefetch}
    return helpers.union(*map(_called_by, helpers))


def prefetch(array: Any, place: Any) -> None:
    """In a kernel: start to fetch a cell from memory, for later. It may be out of range."""


@cache
def _define_prefetch() -> None:
    from llvmlite import ir
    from numba import extending, types

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cell = builder.bitcast(builder.gep(arguments[0], arguments[1:]), ir.IntType(8).as_pointer())
        to_read_and_keep = [ir.IntType(32)(flag) for flag in (0, 3, 1)]
        kind = ir.FunctionType(ir.VoidType(), [own.type for own in (cell, *to_read_and_keep)])
        llvms = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(llvms, [cell, *to_read_and_keep])
        return context.get_dummy_value()

    extending.type_callable(prefetch)(lambda _: lambda array, place: types.none)
    extending.lower_builtin(prefetch, types.CPointer, types.Integer)(emit)


def _element_type(annotation: Any) -> Any:
    """`np.int32` for `NDArray[np.int32]`, which some releases of numpy spell with a dtype."""
    kind = get_args(annotation)[-1]
    return np.dtype((get_args(kind) or [kind])[0])


def _cached(name: str, source: Path, make: Callable[[], bytes]) -> bytes:
    """Kept where numba keeps its own: in its named folder, beside the source, or in the home."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    folders = [
        os.environ.get("NUMBA_CACHE_DIR"),
        source.parent / "__pycache__",
        Path(home, "numba"),
    ]
    paths = [Path(folder, name) for folder in folders if folder]
    for path in paths:
        with suppress(OSError):
            kept = path.read_bytes()
            if hashlib.sha256(kept[32:]).digest() == kept[:32]:  # damaged code would crash Python
                return kept[32:]
    code = make()
    for path in paths:
        with suppress(OSError):
            with atomic_path(path) as scratch:
                scratch.write_bytes(hashlib.sha256(code).digest() + code)
            break
    return code
