"""Checks a config against our own targets by reading their source.

Importing a task or an algorithm imports torch, and a mistyped number should not wait seconds for that.
What cannot be judged here passes, and meets the full check next.
"""

import ast
from contextlib import suppress
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from rlframe.config import fit
from rlframe.config.build import build_noise
from rlframe.config.schema import Config, Node, enabled
from rlframe.config.validation import validate

_QUICK_IMPORTS = ("typing", "pydantic", "rlframe.config.schema")
_TASK_FACTS = ("sensors", "action_size", "located", "native_action")


class Outline(NamedTuple):
    """Of a function or a class, with what it inherits. `Any` stands for what needs an import."""

    annotations: dict[str, Any]
    facts: dict[str, Any]  # a class's plain assignments


def skim(config: Config) -> None:
    rewards = {f"reward.{name}": node for name, node in enabled(config.reward).items()}
    for key, node in {"task": config.task, "algo": config.algo, **rewards}.items():
        for name, annotation in _outline_of(node).annotations.items():
            if name in node:
                validate(node[name], annotation, f"{key}.{name}")
    noise = build_noise(config)
    facts = {"native_action": None} | _outline_of(config.task).facts
    if all(facts.get(name, Any) is not Any for name in _TASK_FACTS):
        task: Any = SimpleNamespace(**facts, name=config.task.get("name"), features=dict)
        bins = fit.fitted(config, task, noise)["bins"]
        needed = _outline_of(config.algo).facts.get("actions", "any")
        fit.check_actions(config.algo.get("name", ""), needed, task, bins)


def _outline_of(node: Node) -> Outline:
    module, _, target = str(node.get("_target_")).rpartition(".")
    return _outline(module, target)


@cache
def _outline(module: str, target: str) -> Outline:
    spec = None
    with suppress(ImportError):
        spec = find_spec(module) if module.startswith("rlframe.") else None
    if not (spec and spec.origin):
        return Outline({}, {})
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
            return Outline(
                {each.arg: _value(each.annotation, names) for each in node.args.args}, {}
            )
        elif isinstance(node, ast.ClassDef) and node.name == target:
            bases = [
                _outline(homes.get(base, module), base) for base in map(ast.unparse, node.bases)
            ]
            return _class_outline(node, bases, names)
    return Outline({}, {})


def _class_outline(node: ast.ClassDef, bases: list[Outline], names: dict[str, Any]) -> Outline:
    annotations, facts = Outline({}, {})
    for base in bases:
        annotations |= base.annotations
        facts |= base.facts
    for each in node.body:
        if isinstance(each, ast.AnnAssign):
            annotations[ast.unparse(each.target)] = _value(each.annotation, names)
        elif isinstance(each, ast.Assign):
            facts[ast.unparse(each.targets[0])] = _value(each.value, names)
    return Outline(annotations, facts)


def _value(expression: ast.expr | None, names: dict[str, Any]) -> Any:
    if expression is None or (text := ast.unparse(expression)).startswith("ClassVar"):
        return Any
    try:
        return eval(text, names)
    except NameError:
        return Any
