"""An import hook that serves the table in `portal.moved`.

An old path gives the very module that has replaced it, so classes compare equal and a patch made
through either path is seen through both.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from portal.moved import MODULES, NAMES

_PACKAGES = ("portal.", "crr.", "accounting.", "cloudsched.")


def install() -> None:
    sys.meta_path.insert(0, _Finder())


def _present_path(path: str) -> str:
    if path in MODULES:
        return MODULES[path]
    package, _, name = path.rpartition(".")
    return f"{_present_path(package)}.{name}" if package else path


_LOST_NAMES = {_present_path(path): names for path, names in NAMES.items()}
_OLD_PACKAGES = {path.rpartition(".")[0] for path in MODULES}


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith(_PACKAGES):
            return None
        if _present_path(name) != name:
            return ModuleSpec(name, _Alias())
        spec = PathFinder.find_spec(name, path)
        if spec is None and name in _OLD_PACKAGES:  # all its modules have moved out
            return ModuleSpec(name, None, is_package=True)
        if spec and spec.origin and name in _LOST_NAMES:
            spec.loader = _WithLostNames(name, spec.origin)
        return spec


class _Alias(Loader):
    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(_present_path(module.__name__))


class _WithLostNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = self._lost_name

    def _lost_name(self, name: str) -> Any:
        if not (place := _LOST_NAMES[self.name].get(name)):
            raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
        return resolve_name(place if ":" in place else f"{place}:{name}")
