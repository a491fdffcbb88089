"""Puts ROCTx ranges around PyTorch's operators and Triton's launches, once a script imports them.

`profile` puts this file first on PYTHONPATH. Python's own sitecustomize still runs after it.
It needs Python 3.9.
"""

import ctypes
import functools
import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Callable
from typing import Any


@functools.cache
def roctx() -> ctypes.CDLL:
    return ctypes.CDLL(os.environ["RIDGEPOINT_ROCTX"])


def within(name: str, work: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    roctx().roctxRangePushA(name.encode(errors="replace"))
    try:
        return work(*args, **kwargs)
    finally:
        roctx().roctxRangePop()


def mark_torch(torch: Any) -> None:
    call = torch.nn.Module.__call__
    is_compiling = getattr(getattr(torch, "compiler", None), "is_compiling", lambda: False)

    def call_module(*args: Any, **kwargs: Any) -> Any:
        if is_compiling():
            return call(*args, **kwargs)
        return within(f"torch.nn.{type(args[0]).__name__}", call, args, kwargs)

    def dispatch(_: Any, operator: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = operator.name().split(".")[0].replace("::", ".")
        return within(f"torch.{name}", operator, args, kwargs or {})

    members = {
        "__torch_dispatch__": dispatch,
        "supports_higher_order_operators": True,
        "ignore_compile_internals": classmethod(lambda _: True),
    }
    base = importlib.import_module("torch.utils._python_dispatch").TorchDispatchMode
    type("Marks", (base,), members)().__enter__()
    torch.nn.Module.__call__ = call_module


def mark_triton(jit: Any) -> None:
    run = jit.JITFunction.run

    def launch(*args: Any, **kwargs: Any) -> Any:
        return within(f"triton.{args[0].fn.__name__}", run, args, kwargs)

    jit.JITFunction.run = launch


class AfterImport:
    def __init__(self, hooks: dict[str, Callable[[Any], None]]) -> None:
        self.hooks = hooks

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self.hooks:
            return None
        others = (f.find_spec(name, path, target) for f in sys.meta_path if f is not self)
        spec: Any = next(filter(None, others), None)
        if spec and spec.loader:
            spec.loader.exec_module = functools.partial(self.execute, spec.loader.exec_module)
        return spec

    def execute(self, load: Callable[[Any], None], module: Any) -> None:
        load(module)
        try:
            self.hooks.pop(module.__name__, lambda _: None)(module)
        except Exception as error:
            sys.stderr.write(f"ridgepoint: warning: {module.__name__} is not marked: {error!r}\n")


def start() -> None:
    wanted = os.environ.get("RIDGEPOINT_OPERATORS", "")
    hooks = {"torch": mark_torch, "triton.runtime.jit": mark_triton}
    chosen: Any = {name: hook for name, hook in hooks.items() if name.split(".")[0] in wanted}
    sys.meta_path.insert(0, AfterImport(chosen))
    rest = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", rest)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


start()
