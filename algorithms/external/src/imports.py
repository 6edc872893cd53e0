"""Finds the code that some Python modules and scripts depend on, for the keys of a study's runs.

The one argument is a `Question` of `imports.rs`, and standard output gets its `Found`, both as JSON.

The source is read for its imports, since one within a function happens only in a run. This needs only the standard
library, as a coordinator may have no more.
"""

from __future__ import annotations

import ast
import contextlib
import difflib
import hashlib
import importlib
import inspect
import json
import os
import platform
import re
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name
from pathlib import Path

STANDARD = Path(sysconfig.get_path("stdlib")).resolve()
INSTALLED = {"site-packages", "dist-packages"}
#: Functions that import the module which their first argument names.
IMPORTERS = {"import_module", "__import__", "run_module"}
#: Functions that run code which the source does not name as a module.
LOADERS = {"spec_from_file_location", "SourceFileLoader", "run_path", "iter_modules", "walk_packages", "exec"}


def canonical(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package).lower()


@cache
def providers() -> dict[str, list[str]]:
    """The installed packages that have each top module."""
    found: dict[str, list[str]] = {}
    for package in metadata.distributions():
        # The rows of RECORD start with a path. Parsing them as `files` does would take seconds.
        paths = (package.read_text("RECORD") or package.read_text("top_level.txt") or "").splitlines()
        for top in {re.split(r"[/.,]", path, maxsplit=1)[0] for path in paths}:
            found.setdefault(top, []).append(str(package.name))
    return found


@cache
def is_installed(path: Path, top: str) -> bool:
    """A module that no package answers for has no version, and so is the user's own wherever it lies."""
    depth = max((place for place, part in enumerate(path.parts) if part.partition(".")[0] == top), default=0)
    root = Path(*path.parts[:depth])
    if root.name in INSTALLED:
        return top in providers() or any(metadata.distributions(name=top, path=[str(root)]))
    # As after `pip install --target`.
    records = (record.read_text(errors="replace") for record in root.glob("*.dist-info/RECORD"))
    return any(re.search(rf"^{re.escape(top)}(/|\.py,)", record, re.MULTILINE) for record in records)


def is_standard(path: Path) -> bool:
    return path.resolve().is_relative_to(STANDARD) and not INSTALLED & set(path.parts)


def top_spec(name: str) -> ModuleSpec | None:
    """By all finders, since an editable install may bring its own."""
    for finder in sys.meta_path:
        with contextlib.suppress(Exception):
            if spec := finder.find_spec(name, None):
                return spec
    return None


def sources_under(folder: Path) -> Iterator[Path]:
    """A folder's modules, and those of its packages."""
    yield from sorted(folder.glob("*.py"))
    for start in sorted(folder.glob("*/__init__.py")):
        yield from sources_under(start.parent)


class Search:
    def __init__(self) -> None:
        #: Each file's module name and its hash.
        self.own: dict[Path, tuple[str, str]] = {}
        self.packages = {"Python": platform.python_version()}
        #: Files that are yet to be read, with their names.
        self.waiting: list[tuple[Path, str]] = []

    def add_package(self, name: str) -> None:
        """With all that it requires."""
        if canonical(name) in self.packages:
            return
        try:
            package = metadata.distribution(name)
        except (metadata.PackageNotFoundError, ValueError):
            return
        version = package.version
        if package.read_text("direct_url.json"):
            # It came from a folder or a repository, whose code changes under one version.
            code = sorted(
                line for line in (package.read_text("RECORD") or "").splitlines() if re.search(r"\.(py|so),", line)
            )
            version += "+" + hashlib.sha256("".join(code).encode()).hexdigest()[:12]
        self.packages[canonical(name)] = version
        for requirement in package.requires or []:
            if not re.search(r"\bextra\b", requirement):
                self.add_package(re.split(r"[^\w.-]", requirement.strip(), maxsplit=1)[0])

    def add_module(self, name: str) -> bool:
        """With the packages that it lies in. It imports nothing, and returns whether the top one is here."""
        top, *inner = name.split(".")
        spec, prefix = top_spec(top), top
        is_here = spec is not None
        while spec is not None:
            if spec.origin and spec.has_location:
                if is_standard(Path(spec.origin)):
                    break
                for package in providers().get(top, [top]):
                    self.add_package(package)
                if is_installed(Path(spec.origin), top):
                    break
                self.waiting.append((Path(spec.origin), prefix))
            if not inner or spec.submodule_search_locations is None:
                break
            # By its last part alone, as a namespace package's full name would need its parent imported.
            part, folders = inner.pop(0), list(spec.submodule_search_locations)
            spec, prefix = PathFinder.find_spec(part, folders), f"{prefix}.{part}"
        return is_here

    def add_folder(self, folder: Path, package: str = "") -> None:
        for path in sources_under(folder):
            parts = [package, *path.relative_to(folder).with_suffix("").parts]
            self.waiting.append((path, ".".join(filter(None, parts)).removesuffix(".__init__")))

    def read(self, path: Path, name: str) -> None:
        source = path.read_bytes()
        self.own[path] = (name, hashlib.sha256(source).hexdigest())
        try:
            nodes = list(ast.walk(ast.parse(source)))
        except (SyntaxError, ValueError):
            return
        package = name if path.stem == "__init__" else name.rpartition(".")[0]
        texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        # What each text would name as a path. Some texts are too long for one.
        homes = [Path.cwd(), path.parent, path.parent.parent]
        paths = [home / text for text in texts if len(text) < 200 and text.isprintable() for home in homes]
        if re.search(rb"sys\.path\b|addsitedir", source):
            folders = [str(folder.resolve()) for folder in homes + paths if os.path.isdir(folder)]
            sys.path.extend(folder for folder in dict.fromkeys(folders) if folder not in sys.path)
        for imported in imports(nodes):
            if imported is None:
                # No one can tell what it will load, so all that it well may counts.
                self.add_folder(path.parent, package)
                self.waiting += [(own, own.stem) for own in paths if own.suffix == ".py" and os.path.isfile(own)]
                for text in texts:
                    if re.fullmatch(r"[A-Za-z_][\w.]*", text):
                        self.add_all_of(text.rstrip("."))
            else:
                with contextlib.suppress(ImportError):
                    self.add_module(resolve_name(imported.removesuffix(".*"), package))
                if imported.endswith("*") and imported.startswith("."):
                    self.add_folder(path.parent, package)

    def add_all_of(self, name: str) -> None:
        """A module that a text may name, with those within it."""
        self.add_module(name)
        top = name.partition(".")[0]
        spec = top_spec(top)
        for folder in map(Path, spec.submodule_search_locations or [] if spec else []):
            if not is_standard(folder) and not is_installed(folder, top):
                self.add_folder(folder, top)

    def add_loaded(self, names: list[str]) -> None:
        """Imports some modules, which alone shows where they make Python look and what they load by computed names."""
        before = set(sys.modules)
        for name in names:
            # The runs will fail too, and say why.
            with contextlib.suppress(BaseException):
                importlib.import_module(name)
        for name in sorted(set(sys.modules) - before):
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            if isinstance(file, str) and not is_standard(Path(file)) and not INSTALLED & set(Path(file).parts):
                self.add_module(name)

    def finish(self) -> None:
        while self.waiting:
            path, name = self.waiting.pop()
            path = Path(os.path.abspath(path))
            if path not in self.own:
                with contextlib.suppress(OSError):
                    self.read(path, name)


def imports(nodes: list[ast.AST]) -> Iterator[str | None]:
    """The names that some code imports, or may. `None` stands for one that is computed."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = "." * node.level + (f"{node.module}." if node.module else "")
            yield from (start + alias.name for alias in node.names)
        elif isinstance(node, ast.Call):
            function = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
            first = node.args[0] if node.args else None
            if function in IMPORTERS and isinstance(first, ast.Constant):
                yield str(first.value)
            elif function in IMPORTERS | LOADERS:
                yield None


def unknown(what: str, name: str, known: list[str]) -> str:
    near = difflib.get_close_matches(name, known, 1)
    return f"{what} `{name}`; " + (f"did you mean `{near[0]}`?" if near else f"valid choices: {', '.join(known)}")


def fault(full_name: str, params: list[str]) -> tuple[str, str] | None:
    """What is wrong with a learner whose module has been imported, and the key of the study to blame."""
    home, _, name = full_name.rpartition(".")
    if (module := sys.modules.get(home)) is None:
        return None
    if (learner := getattr(module, name, None)) is None:
        classes = [own for own, value in vars(module).items() if isinstance(value, type)]
        return "learner", unknown(f"`{home}` has no class", name, classes)
    taken = inspect.signature(learner).parameters if isinstance(learner, type) else None
    if taken is None or any(own.kind == own.VAR_KEYWORD for own in taken.values()):
        return None
    odd = [own for own in params if own.partition("__")[0] not in taken]
    return ("params", unknown(f"`{name}` has no parameter", odd[0], list(taken))) if odd else None


def main() -> None:
    request, search = json.loads(sys.argv[1]), Search()
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.path[:1] = [*(str(Path(script).resolve().parent) for script in request["scripts"]), os.getcwd()]
    absent = [name for name in request["modules"] if not search.add_module(name)]
    if request["may_import"]:
        search.add_loaded([name for _, name in search.waiting])
    search.waiting += [(Path(script), Path(script).stem) for script in request["scripts"]]
    search.finish()
    own: dict[str, str] = {}
    # Scripts in two folders may each have a module of one name.
    for name, hashed in sorted(search.own.values()):
        own[name] = own.get(name, "") + hashed
    paths, wrong = sorted(map(str, search.own)), request["learner"] and fault(*request["learner"])
    json.dump({"own": own, "packages": search.packages, "paths": paths, "absent": absent, "fault": wrong}, answer)
    answer.flush()
    # A thread that a module has started would hold up an ordinary exit.
    os._exit(0)


if __name__ == "__main__":
    main()
