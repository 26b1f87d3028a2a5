"""Checks values against our own targets' annotations by reading their source.

Importing a task or an algorithm imports torch, and a mistyped number should not wait seconds for that.
What cannot be judged here passes, and meets the full check next.
"""

import ast
from contextlib import suppress
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

from rlframe.config.schema import Config, enabled
from rlframe.config.validation import validate

_QUICK_IMPORTS = ("typing", "pydantic", "rlframe.config.schema")


def skim(config: Config) -> None:
    rewards = {f"reward.{name}": node for name, node in enabled(config.reward).items()}
    for key, node in {"task": config.task, "algo": config.algo, **rewards}.items():
        module, _, target = str(node.get("_target_")).rpartition(".")
        for name, annotation in _annotations(module, target).items():
            if name in node:
                validate(node[name], annotation, f"{key}.{name}")


@cache
def _annotations(module: str, target: str) -> dict[str, Any]:
    """Of a function's parameters, or of a dataclass's fields, inherited ones included."""
    spec = None
    with suppress(ImportError):
        spec = find_spec(module) if module.startswith("rlframe.") else None
    if not (spec and spec.origin):
        return {}
    names: dict[str, Any] = {}
    homes: dict[str, str] = {}
    for node in ast.parse(Path(spec.origin).read_bytes()).body:
        if isinstance(node, ast.ImportFrom):
            home = resolve_name("." * node.level + (node.module or ""), spec.parent)
            homes |= {alias.name: home for alias in node.names}
            if home in _QUICK_IMPORTS:
                exec(ast.unparse(node), names)
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Subscript):  # a type alias
            with suppress(NameError):
                exec(ast.unparse(node), names)
        elif isinstance(node, ast.FunctionDef) and node.name == target:
            return {each.arg: _evaluated(each.annotation, names) for each in node.args.args}
        elif isinstance(node, ast.ClassDef) and node.name == target:
            found: dict[str, Any] = {}
            for base in map(ast.unparse, node.bases):
                found |= _annotations(homes.get(base, module), base)
            fields = [each for each in node.body if isinstance(each, ast.AnnAssign)]
            return found | {ast.unparse(f.target): _evaluated(f.annotation, names) for f in fields}
    return {}


def _evaluated(annotation: ast.expr | None, names: dict[str, Any]) -> Any:
    if annotation is None or (text := ast.unparse(annotation)).startswith("ClassVar"):
        return Any
    try:
        return eval(text, names)
    except NameError:
        return Any
