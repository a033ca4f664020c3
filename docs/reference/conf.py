"""Sphinx's settings for the Python half of the API reference. scripts/reference runs it."""

import importlib
import pkgutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError

# The sources are imported with a mock for the compiled module, so that nothing has to be built.
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "python"))
autodoc_mock_imports = ["pivotry._native"]

project = "Pivotry"
extensions = ["sphinx.ext.autodoc", "sphinx.ext.napoleon"]
default_role = "code"
html_show_copyright = False
html_show_sourcelink = False
# The docstrings give the types. The annotations name private aliases.
autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_default_options = {
    "members": True,
    "undoc-members": True,
    "inherited-members": "object, int, tuple, BaseException",
    "special-members": "__matmul__, __rmatmul__",
}


def public_names() -> Iterator[str]:
    """The modules are found on disk, since the plug-ins are not in the package's __all__."""
    package = importlib.import_module("pivotry")
    found = (module.name for module in pkgutil.iter_modules(package.__path__))
    for module in ["pivotry", *(f"pivotry.{name}" for name in found if not name.startswith("_"))]:
        yield module
        yield from (f"{module}.{name}" for name in importlib.import_module(module).__all__)


def require_public_names(_app: Sphinx, environment: BuildEnvironment) -> None:
    described = {name for name, *_ in environment.domains["py"].get_objects()}
    if missing := set(public_names()) - described:
        raise SphinxError(f"python.rst leaves out {', '.join(sorted(missing))}")


def drop_field_numbers(*event: Any) -> None:
    """A NamedTuple gives each field a docstring that says only where it stands."""
    lines = event[-1]
    if lines and lines[0].startswith("Alias for field number"):
        lines.clear()


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", drop_field_numbers)
    app.connect("env-check-consistency", require_public_names)
