"""Checks config values against type annotations, and words what is wrong."""

import inspect
import pkgutil
import sys
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from rlframe.config.schema import Node
from rlframe.errors import UserError, unknown

_HYDRA_KEYS = ("_target_", "_partial_")


def validate(value: Any, annotation: Any, key: str) -> Any:
    """`value` as the annotated type. `key` says where it stands in the config."""
    try:
        return _adapter(annotation).validate_python((value,))[0]
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(filter(None, [key, *map(str, problem["loc"][1:])])) or "the config"
        if problem["type"] == "unexpected_keyword_argument":
            raise UserError(f"Unknown key '{where}'.") from None
        if problem["type"] == "missing":
            raise UserError(f"{where} is missing.") from None
        reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it must")
        shown = "" if where.startswith("cluster.setup") else f"={problem['input']}"  # may hold keys
        raise UserError(f"{where}{shown} is not valid: {reason}.") from None


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    # Inside a tuple, because pydantic takes a config only for types that have none of their own.
    return TypeAdapter(
        tuple[annotation], config={"allow_inf_nan": False, "arbitrary_types_allowed": True}
    )


def find_target(node: Node, key: str) -> Callable[..., Any]:
    if "_target_" not in node:
        raise UserError(f"{key} has no _target_. Is its name misspelt?")
    try:
        target: Callable[..., Any] = pkgutil.resolve_name(node["_target_"])
    except (ImportError, AttributeError, NameError, SyntaxError, ValueError, TypeError) as error:
        missing = isinstance(error, ModuleNotFoundError)
        hint = " If it is your own module, name its folder with --config-dir." * missing
        raise UserError(
            f"{key}._target_={node['_target_']} cannot be imported: {error}.{hint}"
        ) from None
    return target


def check_arguments(
    target: Callable[..., Any], node: Node, key: str, supplied: Collection[str] = ()
) -> Node:
    """The node's arguments, validated by the target's signature. The caller adds those `supplied`."""
    parameters = inspect.signature(target).parameters
    named = {
        name: parameter
        for name, parameter in parameters.items()
        if parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
        and name not in supplied
    }
    open_ended = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    arguments = {name: value for name, value in node.items() if name not in _HYDRA_KEYS}
    for name, value in arguments.items():
        if name not in named and not open_ended:
            raise unknown("key", f"{key}.{name}", (f"{key}.{valid}" for valid in named))
        if isinstance(value, dict) and "_target_" in value:
            check_arguments(find_target(value, f"{key}.{name}"), value, f"{key}.{name}")
        elif name in named:
            arguments[name] = validate(value, _annotation(target, named[name]), f"{key}.{name}")
    for name, parameter in named.items():
        if (
            parameter.default is parameter.empty
            and name not in arguments
            and not node.get("_partial_")
        ):
            raise UserError(f"{key}.{name} is missing.")
    return arguments


def _annotation(target: Callable[..., Any], parameter: inspect.Parameter) -> Any:
    if parameter.annotation is parameter.empty:
        return Any
    if not isinstance(parameter.annotation, str):
        return parameter.annotation
    # A postponed annotation. Libraries name things there that exist only for type checkers.
    for owner in getattr(target, "__mro__", [target]):
        try:
            return eval(parameter.annotation, vars(sys.modules[owner.__module__]))
        except NameError:
            continue
    return Any
