"""No source files import each other in a circle."""

import ast
import graphlib
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def code_of(path):
    """Without tests and comments."""
    return re.sub(r"//.*", "", path.read_text().split("#[cfg(test)]\nmod tests {")[0])


def expand(tree):
    """The paths of a `use`, such as `a::{b, c::d}`."""
    head, brace, rest = tree.strip().partition("{")
    if not brace:
        return [head] if head else []
    paths, depth, item = [], 0, ""
    for letter in rest[:-1] + ",":
        depth += (letter == "{") - (letter == "}")
        if letter == "," and depth == 0:
            paths, item = paths + [head + path for path in expand(item)], ""
        else:
            item += letter
    return paths


def imports_of_crate(source):
    """For each module, the others that define what it names. A re-export is followed to the definition."""
    files = [path for path in source.rglob("*.rs") if path.stem != "tests" and "simulation" not in path.parts]
    parts = {path: path.relative_to(source).with_suffix("").parts for path in files}
    code = {own[:-1] if own[-1] in ("mod", "lib") else own: code_of(path) for path, own in parts.items()}
    use = re.compile(r'\buse ([^;"]+);')
    used = {
        module: [path.split(" as ")[0].strip().split("::") for tree in use.findall(text) for path in expand(tree)]
        for module, text in code.items()
    }

    def resolve(module, path):
        if path[0] == "crate":
            module, path = (), path[1:]
        elif path[0] != "super" and (*module, path[0]) not in code:
            return None
        while path and (path[0] == "super" or (*module, path[0]) in code):
            module, path = module[:-1] if path[0] == "super" else (*module, path[0]), path[1:]
        again = [other for other in used[module] if other[-1:] == path[:1] != other[:1]]
        return resolve(module, again[0]) if again else module

    def named(module):
        inline = [path.split("::") for path in re.findall(r"(?<![\w:])[a-z_]+(?:::\w+)+", use.sub("", code[module]))]
        return {resolve(module, path) for path in used[module] + inline} - {None, module}

    return {module: named(module) for module in code}


def test_no_rust_files_import_each_other_in_a_circle():
    manifests = [path for pattern in ["Cargo.toml", "*/Cargo.toml", "*/*/Cargo.toml"] for path in ROOT.glob(pattern)]
    graphs = [imports_of_crate(manifest.with_name("src")) for manifest in manifests]
    assert sum(len(others) for graph in graphs for others in graph.values()) > 500
    for graph in graphs:
        graphlib.TopologicalSorter(graph).prepare()


def test_no_python_files_import_each_other_in_a_circle():
    def imported(path):
        nodes = [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)]
        own = [node for node in nodes if node.level or node.module.startswith("eciton")]
        return {(node.module or name.name).removeprefix("eciton.") for node in own for name in node.names}

    graph = {path.stem: imported(path) for path in (ROOT / "python/eciton").glob("*.py")}
    assert any(graph.values())
    graphlib.TopologicalSorter(graph).prepare()
