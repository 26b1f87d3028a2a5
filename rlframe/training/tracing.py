"""Replays a function of tensors without its Python, which with small networks is most of its time."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.fx.experimental.proxy_tensor import make_fx

Function = Callable[..., Sequence[Tensor]]
_CALLS_BEFORE_TRACING = 50  # tracing costs about as much as this many calls save


class Traced:
    """Records the function's operations, gradients included, as one graph that gives the same numbers.

    Unlike torch.compile, it needs no compiler and takes half a second. The graph holds for one set of
    shapes and for the values that Python read from tensors; if either changes, the function is called.
    """

    def __init__(self, function: Function) -> None:
        self._function, self._calls = function, 0
        self._graph: Function | None = None

    def __call__(self, *tensors: Tensor) -> Sequence[Tensor]:
        shapes = [tensor.shape for tensor in tensors]
        if self._calls == _CALLS_BEFORE_TRACING:
            self._shapes = shapes
            self._trace(tensors)
        self._calls += 1
        if self._graph and shapes == self._shapes:
            with torch.no_grad(), torch.jit.optimized_execution(False):  # type: ignore[attr-defined]
                results = self._graph(*tensors)
            if all(map(torch.equal, self._read_by_python, results)):
                return results[len(self._read_by_python) :]
            self._graph = None
        return self._function(*tensors)

    def _trace(self, example: tuple[Tensor, ...]) -> None:
        # Tracing runs the function, and must leave the random stream where it was.
        with torch.random.fork_rng(), warnings.catch_warnings(action="ignore"):
            with torch.random.fork_rng():
                module = make_fx(self._function, _error_on_data_dependent_ops=False)(*example)
            graph: Any = module.graph
            read = []
            for node in graph.nodes:
                if node.target is torch.ops.aten.detach.default:  # the graph keeps no gradients
                    node.replace_all_uses_with(node.args[0])
                elif node.target is torch.ops.aten._local_scalar_dense.default:
                    read.append(node.args[0])
            graph.output_node().args = ((*read, *graph.output_node().args[0]),)
            graph.eliminate_dead_code()
            module.recompile()
            with torch.no_grad():
                self._read_by_python = module(*example)[: len(read)]
                self._graph = _quickest(module, example)


def _quickest(module: torch.fx.GraphModule, example: tuple[Tensor, ...]) -> Function:
    if example[0].is_cuda:
        return _CudaGraph(module, example)
    if any(
        node.target is torch.ops.aten.convolution_backward.default for node in module.graph.nodes
    ):
        return module  # TorchScript cannot hold it
    # TorchScript's interpreter starts an operation in a third of Python's time.
    scripted: Function = torch.jit.trace(module, example, check_trace=False)
    return scripted


class _CudaGraph:
    """Starts all of a function's kernels with one call."""

    def __init__(self, function: Function, example: Sequence[Tensor]) -> None:
        self._inputs, self._graph = [tensor.clone() for tensor in example], torch.cuda.CUDAGraph()
        with torch.cuda.graph(self._graph):
            self._outputs = function(*self._inputs)

    def __call__(self, *tensors: Tensor) -> Sequence[Tensor]:
        for kept, tensor in zip(self._inputs, tensors, strict=True):
            kept.copy_(tensor)
        self._graph.replay()
        return [output.clone() for output in self._outputs]
