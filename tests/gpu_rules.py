"""Holds code to a GPU's rules, with the real engine and Warp on the CPU."""

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._device import _device_constructors
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

HOST, ENGINE = torch.device("cpu"), torch.device("cpu", 0)
_MAY_MIX = {"copy_", "__set__", "_has_compatible_shallow_copy_type", "expand_as", "view_as"}


class Waits(TorchDispatchMode):
    """Notes what would make the host wait for a GPU: reading a value, or sending Python's."""

    def __init__(self):
        super().__init__()
        self.found = []

    def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
        name = function.__name__.partition(".")[0]
        sent = name == "lift_fresh" and arguments[0].ndim > 0
        masked = name in ("index", "index_put_") and any(
            each is not None and each.dtype == torch.bool for each in arguments[1]
        )
        if sent or masked or name in ("_local_scalar_dense", "nonzero", "_linalg_check_errors"):
            self.found.append(name)
        return function(*arguments, **keywords or {})


class Misplaced(BaseException):
    """Not an Exception, which libraries would catch and work around."""


def place_of(tensor):
    return getattr(_memory(tensor), "place", HOST)


def _memory(tensor):
    while torch._C._functorch.is_functorch_wrapped_tensor(tensor):
        tensor = torch._C._functorch.get_unwrapped(tensor)
    return tensor.untyped_storage()


def _tensors(tree):
    return [leaf for leaf in tree_leaves(tree) if isinstance(leaf, Tensor)]


class SeparateMemories(TorchFunctionMode):
    """Torch lets the tensors of `cpu` and `cpu:0` mix. This refuses it, as CUDA does."""

    def __torch_function__(self, function, types, arguments=(), keywords=None):
        if not all(issubclass(each, Tensor) for each in types):
            return NotImplemented  # a TensorDict comes back with its tensors
        name, keywords = function.__name__, keywords or {}
        if function == Tensor.device.__get__ and not arguments[0].is_meta:
            return place_of(arguments[0])
        if function == Tensor.is_cpu.__get__:
            return False  # or TensorDict would skip a move between the two
        inputs = _tensors((arguments, keywords))
        if name in ("numpy", "__array__") and place_of(arguments[0]) == ENGINE:
            raise Misplaced("numpy cannot read the engine's memory")
        place = _destination(function, arguments, keywords)
        if place is None:
            place = _common_place(name, arguments, inputs)
        elif place == ENGINE and function in _device_constructors():
            keywords = keywords | {"device": HOST}  # or torch would copy what Warp shares
        result = function(*arguments, **keywords)
        shared = {id(_memory(each)): place_of(each) for each in inputs}
        moves = name in ("to", "cpu", "type_as", "as_tensor", "asarray")
        if moves and shared.get(id(_memory(result)), place) != place:
            result = result.clone()
        if name != "__get__":
            for each in _tensors(result):
                if id(_memory(each)) not in shared:
                    vars(_memory(each)).setdefault("place", place)
        return result


def _saved_from(memory):
    return str(ENGINE) if getattr(memory, "place", HOST) == ENGINE else None


def _loaded_to(memory, location):
    if location != str(ENGINE):
        return None
    memory.place = ENGINE
    return memory


torch.serialization.register_package(0, _saved_from, _loaded_to)


def _destination(function, arguments, keywords):
    name = function.__name__
    if keywords.get("device") is not None:
        return torch.device(keywords["device"])
    if name == "cpu":
        return HOST
    if name in ("to", "type_as"):
        for given in arguments[1:]:
            if isinstance(given, Tensor):
                return place_of(given)
            if isinstance(given, str | torch.device):
                return torch.device(given)
    return torch.get_default_device() if function in _device_constructors() else None


def _common_place(name, arguments, inputs):
    if name in ("__getitem__", "__setitem__"):  # indices may come from the host
        place = place_of(arguments[0])
        if place == HOST and ENGINE in map(place_of, _tensors(arguments[1])):
            raise Misplaced("the engine's indices are used on the host's tensor")
        if not _tensors(arguments[1]):
            return place
        inputs = [arguments[0], *_tensors(arguments[2:])]
    if name in _MAY_MIX:
        return place_of(inputs[0])
    places = {place_of(each) for each in inputs if each.ndim or place_of(each) == ENGINE}
    if len(places) > 1:
        raise Misplaced(f"{name} is given tensors of both the host and the engine")
    return places.pop() if places else HOST
