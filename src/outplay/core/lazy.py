"""Public names that load their module on first use."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def on_first_use(
    package: str, *modules: str, names: Mapping[str, str] = {}
) -> Callable[[str], Any]:
    """A package's `__getattr__`, for its public `modules`, and for `names` from its others."""

    def load(name: str) -> Any:
        if name in modules:
            return import_module(f"{package}.{name}")
        if name in names:
            return getattr(import_module(f"{package}.{names[name]}"), name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return load
