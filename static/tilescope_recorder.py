"""Records the softmaxes, norms, reductions and sorts of a PyTorch model for tilescope.

    from tilescope_recorder import record

    record(model, inputs, "model")  # Writes model.json and model.npz.

Drop both files on the tilescope page, or run `tilescope run model.json --data model.npz`.
This file needs PyTorch 2.6 or later, and NumPy. It is part of tilescope, under the MIT licence.
"""

import json
import math
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

# These are tilescope's limits on a scenario.
MOST_OPERATIONS = 2048
MOST_ELEMENTS = 2**30
MOST_DIMENSIONS = 16
LONGEST_NAME = 100
LONGEST_NOTE = 2000

# An operator's arguments, by the names in its schema. Its first tensor is always "input".
Arguments = dict[str, Any]


def record(
    model: nn.Module,
    inputs: Tensor | tuple[Any, ...] | Mapping[str, Any],
    path: str | Path,
    *,
    values: bool = True,
    dtype: torch.dtype | None = torch.float16,
) -> None:
    """Runs one forward pass, and writes `path`.json and `path`.npz.

    `inputs` is a tensor, a tuple of arguments, or a mapping of keyword arguments. With
    `values=False` there is no .npz. `dtype` is the type in which the IPU is to work: float16,
    float32, or None for each tensor's own. The .npz always has the values as PyTorch had them.
    """
    with torch.no_grad(), recording(model, path, values=values, dtype=dtype):
        if isinstance(inputs, Mapping):
            model(**inputs)
        elif isinstance(inputs, tuple):
            model(*inputs)
        else:
            model(inputs)


@contextmanager
def recording(
    model: nn.Module,
    path: str | Path,
    *,
    values: bool = True,
    dtype: torch.dtype | None = torch.float16,
) -> Iterator[None]:
    """Like `record`, but records whatever runs in a `with` block, such as `model.generate`."""
    if dtype not in (torch.float16, torch.float32, None):
        raise ValueError(f"an IPU cannot reduce in {dtype}; use torch.float16 or torch.float32")
    stem = re.sub(r"\.(json|npz)$", "", str(path))
    # An earlier recording is replaced only once this one has succeeded.
    unfinished = Path(f"{stem}.npz.part")
    with ExitStack() as cleanup:
        cleanup.callback(unfinished.unlink, missing_ok=True)
        with ExitStack() as stack:
            archive = stack.enter_context(zipfile.ZipFile(unfinished, "w")) if values else None
            scenario = Scenario(archive, Path(f"{stem}.npz").name, dtype)
            stack.enter_context(naming_modules(model, scenario))
            # The fast paths of nn.MultiheadAttention and nn.Transformer are single operators.
            mha = torch.backends.mha
            stack.callback(mha.set_fastpath_enabled, mha.get_fastpath_enabled())
            mha.set_fastpath_enabled(False)
            stack.enter_context(torch.compiler.set_stance("force_eager"))
            interceptor = stack.enter_context(Interceptor(scenario))
            stack.enter_context(RmsNormInterceptor(interceptor))
            yield
        if not scenario.calls:
            raise ValueError(f"no softmax, norm, reduction or sort ran. {scenario.omissions()}")
        Path(f"{stem}.json").write_text(scenario.text(type(model).__name__), encoding="utf-8")
        if values:
            unfinished.replace(f"{stem}.npz")
    summary = f"Recorded {len(scenario.calls)} operations in {stem}.json. {scenario.omissions()}"
    print(summary.strip(), file=sys.stderr)


class InexpressibleError(Exception):
    """A scenario cannot describe this use of an operator. The message says which use."""


class Scenario:
    """The calls so far. Values go straight to the archive, so they never pile up in memory."""

    def __init__(
        self, archive: zipfile.ZipFile | None, file: str, dtype: torch.dtype | None
    ) -> None:
        self.archive = archive
        self.file = file
        self.dtype = dtype
        self.tensors: dict[str, dict[str, Any]] = {}
        self.calls: list[dict[str, Any]] = []
        self.left_out: Counter[str] = Counter()
        self.used_running_statistics = False
        # The name of each module that is running, outermost first, and whether it has children.
        self.modules: list[tuple[str, bool]] = [("", True)]
        self.uses: Counter[str] = Counter()
        self.name = ""

    def begin(self, operator: str) -> None:
        """Names the next operation after the module that is running."""
        longest_chain, room_for_suffixes = 5, 20
        if max(len(self.calls), len(self.tensors)) + longest_chain > MOST_OPERATIONS:
            raise InexpressibleError(f"past the limit of {MOST_OPERATIONS} operations")
        module, has_children = self.modules[-1]
        name = f"{module}.{operator}".lstrip(".") if has_children or not module else module
        name = "".join(c if c.isprintable() and c not in "\\#:" else "_" for c in name)
        name = name[room_for_suffixes - LONGEST_NAME :]
        self.uses[name] += 1
        self.name = name if self.uses[name] == 1 else f"{name}#{self.uses[name]}"

    def type_of(self, tensor: Tensor) -> str:
        if tensor.is_floating_point():
            return "half" if (self.dtype or tensor.dtype) == torch.float16 else "float"
        return "bool" if tensor.dtype == torch.bool else "int"

    def tensor(self, tensor: Tensor, role: str = "input") -> str:
        """Adds a tensor that the operation reads, and returns its name."""
        if tensor.numel() > MOST_ELEMENTS or tensor.dim() > MOST_DIMENSIONS:
            raise InexpressibleError("of too large a tensor")
        name = f"{self.name}:{role}"
        entry = {
            "shape": list(tensor.shape),
            "type": self.type_of(tensor),
            "mapping": {"kind": "linear"},
            "temporary": True,
        }
        if self.archive:
            array = to_array(tensor)
            with self.archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array)
            entry["file"] = self.file
        self.tensors[name] = entry
        return name

    def call(self, kind: str, step: str = "", **settings: Any) -> str:
        """Adds a call, and returns the name of its result. All but the last name their `step`."""
        result = f"{self.name}:{step}" if step else self.name
        self.calls.append({kind: {**settings, "result": result}})
        return result

    def omissions(self) -> str:
        listed = ", ".join(f"{what} ({count})" for what, count in self.left_out.most_common())
        return f"Not recorded: {listed}." if listed else ""

    def text(self, model: str) -> str:
        """The scenario's JSON, with a line for each tensor and each call."""
        sentences = ["Each tensor's mapping is unknown, so a linear mapping is assumed."]
        if self.used_running_statistics:
            sentences.append("A batch norm in eval mode reduces nothing, so it is two maps.")
        note = " ".join([*sentences, self.omissions()]).strip()[:LONGEST_NOTE]
        tensors = [f"{json.dumps(name)}: {json.dumps(it)}" for name, it in self.tensors.items()]
        keys = [
            '"version": 1',
            f'"title": {json.dumps(model[:LONGEST_NAME])}',
            f'"note": {json.dumps(note)}',
            '"tensors": {\n    ' + ",\n    ".join(tensors) + "\n  }",
            '"calls": [\n    ' + ",\n    ".join(map(json.dumps, self.calls)) + "\n  ]",
        ]
        return "{\n  " + ",\n  ".join(keys) + "\n}\n"


def to_array(tensor: Tensor) -> np.ndarray:
    if tensor.is_meta:
        raise ValueError("a model on the meta device has no values; record it with values=False")
    if tensor.is_floating_point() and tensor.dtype not in (torch.float16, torch.float64):
        # NumPy has no bfloat16 or FP8, and float32 holds them exactly.
        tensor = tensor.float()
    array = tensor.contiguous().numpy(force=True)
    if array.dtype.kind in "iu" and (array != array.astype(np.int32)).any():
        raise InexpressibleError("of integers that need more than 32 bits")
    return array


@contextmanager
def naming_modules(model: nn.Module, scenario: Scenario) -> Iterator[None]:
    """Keeps `scenario.modules` up to date. The hooks are global, so the model is not changed."""
    known = {id(it): (name, any(True for _ in it.children())) for name, it in model.named_modules()}

    def enter(module: nn.Module, *_: Any) -> None:
        scenario.modules.append(known.get(id(module), (scenario.modules[-1][0], True)))

    def leave(*_: Any) -> None:
        scenario.modules.pop()

    hooks = nn.modules.module
    with (
        hooks.register_module_forward_pre_hook(enter),
        hooks.register_module_forward_hook(leave, always_call=True),
    ):
        yield


class Interceptor(TorchDispatchMode):
    """Sees every operator just before PyTorch runs it."""

    supports_higher_order_operators = True

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.scenario = scenario
        self.is_paused = False
        # If the last operator squared a tensor, these are its result and that tensor.
        self.square: tuple[Tensor, Tensor] | None = None

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if self.is_paused:
            return func(*args, **kwargs)
        name = func.name().split("::")[-1].split(".")[0].strip("_")
        if func.namespace != "aten":
            if func.namespace not in ("prim", "prims", "profiler"):
                self.scenario.left_out[f"{func.namespace}.{name}"] += 1
            return func(*args, **kwargs)
        if func.has_kernel_for_dispatch_key(torch.DispatchKey.CompositeImplicitAutograd):
            # An operator that is only a spelling of others is recorded as those.
            with self:
                result = func.decompose(*args, **kwargs)
            if result is not NotImplemented:
                return result
        if name in OPERATORS:
            self.add(name, named_arguments(func, args, kwargs))
        elif name.startswith("scaled_dot_product") and "backward" not in name:
            self.add_attention(named_arguments(func, args, kwargs))
        elif UNRECORDED.search(name):
            self.scenario.left_out[name] += 1
        result = func(*args, **kwargs)
        self.square = (result, args[0]) if is_square(func, args) else None
        return result

    def add(self, operator: str, arguments: Arguments) -> None:
        label, write = OPERATORS[operator]
        x = arguments["input"]
        if self.square and self.square[0] is x:
            arguments["square_of"] = self.square[1]
        try:
            if x.is_complex() or x.is_quantized or x.is_nested or x.layout != torch.strided:
                raise InexpressibleError("of a complex, quantised, nested or sparse tensor")
            if x.dim() > 0 and x.numel() > 0:
                self.scenario.begin(label)
                write(self.scenario, x.detach(), arguments)
        except InexpressibleError as use:
            self.scenario.left_out[f"{label} {use}"] += 1

    def add_attention(self, arguments: Arguments) -> None:
        """Runs a fused attention again in PyTorch's unfused form, to see its softmax."""
        query, key = arguments["input"], arguments["key"]
        with self, sdpa_kernel(SDPBackend.MATH):
            nn.functional.scaled_dot_product_attention(
                query,
                key,
                arguments["value"],
                attn_mask=arguments.get("attn_mask", arguments.get("attn_bias")),
                is_causal=arguments["is_causal"],
                scale=arguments["scale"],
                enable_gqa=query.dim() > 2 and query.size(-3) != key.size(-3),
            )


class RmsNormInterceptor(TorchFunctionMode):
    """Sees each RMS norm whole. PyTorch may split one into parts before `Interceptor` sees it."""

    def __init__(self, interceptor: Interceptor) -> None:
        super().__init__()
        self.interceptor = interceptor

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func not in (torch.rms_norm, nn.functional.rms_norm):
            return func(*args, **kwargs)
        self.interceptor.is_paused = True
        try:
            result = func(*args, **kwargs)
            arguments = named_arguments(torch.ops.aten.rms_norm.default, args, kwargs)
            self.interceptor.add("rms_norm", arguments)
        finally:
            self.interceptor.is_paused = False
        return result


def is_square(func: Any, args: Sequence[Any]) -> bool:
    if func is torch.ops.aten.pow.Tensor_Scalar:
        return bool(args[1] == 2 and args[0].is_floating_point())
    return func is torch.ops.aten.mul.Tensor and args[0] is args[1]


def named_arguments(func: Any, args: Sequence[Any], kwargs: Arguments) -> Arguments:
    defaults = {it.name: it.default_value for it in func._schema.arguments}
    arguments = {**defaults, **dict(zip(defaults, args, strict=False)), **kwargs}
    return {**arguments, "input": next(iter(arguments.values()))}


def reduced_dims(x: Tensor, arguments: Arguments) -> list[int]:
    dim = arguments.get("dim")
    dims = [dim] if isinstance(dim, int) else dim or range(x.dim())
    return sorted(it % x.dim() for it in dims)


def along(x: Tensor, dim: int) -> Arguments:
    """The setting that names a dimension, unless that is the default, which is the last."""
    return {} if dim % x.dim() == x.dim() - 1 else {"dim": dim}


# Each function below writes one kind of operator as calls of a scenario.
Writer = Callable[[Scenario, Tensor, Arguments], None]


def softmax(scenario: Scenario, x: Tensor, arguments: Arguments) -> None:
    # Models mask with their type's lowest value. That is no real score, and would pass for an
    # overflow in half, so it is written in a form that gives the same result in every type.
    dim = arguments["dim"]
    is_masked = x <= torch.finfo(x.dtype).min
    is_all_masked = is_masked.all(dim, keepdim=True)
    x = x.masked_fill(is_masked & ~is_all_masked, -math.inf)
    x = x.masked_fill(is_all_masked & x.isfinite(), 0)
    scenario.call("softmax", input=scenario.tensor(x), **along(x, dim))


def log_softmax(scenario: Scenario, x: Tensor, arguments: Arguments) -> None:
    scenario.call("log_softmax", input=scenario.tensor(x), **along(x, arguments["dim"]))


def as_rows(x: Tensor, arguments: Arguments) -> Tensor:
    """Merges the dimensions that a norm works over, as tilescope works over only the last."""
    rows = x.flatten(-len(arguments["normalized_shape"]))
    return rows if rows.dim() > 1 else rows[None]


def layer_norm(scenario: Scenario, x: Tensor, arguments: Arguments) -> None:
    scenario.call("layer_norm", input=scenario.tensor(as_rows(x, arguments)), eps=arguments["eps"])


def group_norm(scenario: Scenario, x: Tensor, arguments: Arguments) -> None:
    groups = x.reshape(arguments["N"], arguments["group"], -1)
    scenario.call("layer_norm", input=scenario.tensor(groups), eps=arguments["eps"])


def rms_norm(scenario: Scenario, x: Tensor, arguments: Arguments) -> None:
    """PopLibs has no RMS norm. Like PyTorch's, this one keeps the mean square in float."""
    rows = scenario.tensor(as_rows(x, arguments))
    eps = arguments["eps"]
    if eps is None:
        eps = torch.finfo(torch.promote_types(x.dtype, torch.float32)).eps
    reduction = {"dims": [-1], "op": "mean_square", "keepdims": True, "output_type": "float"}
    power = scenario.call("reduce", "power", input=rows, **reduction)
    padded = scenario.call("map", "padded", op="add", inputs=[power, eps], in_place=True)
    scale = scenario.call("map", "inv_rms", op="rsqrt", inputs=[padded], in_place=True)
    if scenario.type_of(x) == "half":
        scale = scenario.call("map", "scale", op="cast", inputs=[scale], output_type="half")
    scenario.call("map", op="mul", inputs=[rows, scale])


def batch_norm(scenario: Scenario, x: Tensor, arguments: Arguments) -> None:
    """An instance norm arrives here too, with a channel for each instance."""
    eps = arguments.get("eps", arguments.get("epsilon"))
    activations = scenario.tensor(x)
    if arguments.get("training"):
        scenario.call("batch_norm", input=activations, eps=eps)
        return
    scenario.used_running_statistics = True
    channels = [-1] + [1] * (x.dim() - 2)
    inv_std_dev = (arguments["running_var"].float() + eps).rsqrt()
    mean = scenario.tensor(arguments["running_mean"].to(x.dtype).reshape(channels), "mean")
    scale = scenario.tensor(inv_std_dev.to(x.dtype).reshape(channels), "inv_std_dev")
    centred = scenario.call("map", "centred", op="sub", inputs=[activations, mean])
    scenario.call("map", op="mul", inputs=[centred, scale], in_place=True)


def reduction(op: str) -> Writer:
    def write(scenario: Scenario, x: Tensor, arguments: Arguments) -> None:
        chosen = op
        if "square_of" in arguments and op in ("add", "mean"):
            # PopLibs squares as it sums, so the squares are never stored.
            x, chosen = arguments["square_of"], "square_add" if op == "add" else "mean_square"
        if op.startswith("logical"):
            x = x.bool()
        elif op in ("mean", "log_add") and not x.is_floating_point():
            x = x.float()
        elif x.dtype == torch.bool:
            x = x.int()
        dims = reduced_dims(x, arguments)
        scenario.call("reduce", input=scenario.tensor(x), dims=dims, op=chosen)

    return write


def variance(takes_root: bool) -> Writer:
    def write(scenario: Scenario, x: Tensor, arguments: Arguments) -> None:
        dims = reduced_dims(x, arguments)
        count = math.prod(x.size(dim) for dim in dims)
        correction = 1 if arguments.get("correction") is None else arguments["correction"]
        if count <= correction:
            raise InexpressibleError("of too few values")
        name = scenario.tensor(x)
        mean = scenario.call("reduce", "mean", input=name, dims=dims, op="mean", keepdims=True)
        centred = scenario.call("map", "centred", op="sub", inputs=[name, mean])
        squares = {"dims": dims, "op": "square_add", "scale": 1 / (count - correction)}
        result = scenario.call("reduce", "variance" if takes_root else "", input=centred, **squares)
        if takes_root:
            scenario.call("map", op="sqrt", inputs=[result], in_place=True)

    return write


def vector_norm(scenario: Scenario, x: Tensor, arguments: Arguments) -> None:
    order = arguments.get("ord", arguments.get("p"))
    if order in (2, None):
        squares = {"dims": reduced_dims(x, arguments), "op": "square_add"}
        total = scenario.call("reduce", "squares", input=scenario.tensor(x), **squares)
        scenario.call("map", op="sqrt", inputs=[total], in_place=True)
    elif op := {1: "add", math.inf: "max", -math.inf: "min"}.get(order):
        reduction(op)(scenario, x.abs(), {"dim": arguments.get("dim")})
    else:
        raise InexpressibleError(f"of order {order}")


def adaptive_pool(op: str) -> Writer:
    def write(scenario: Scenario, x: Tensor, arguments: Arguments) -> None:
        outputs = arguments["output_size"]
        shape = list(x.shape[: -len(outputs)])
        for size, windows in zip(x.shape[-len(outputs) :], outputs, strict=True):
            if windows == 0 or size % windows:
                raise InexpressibleError("with overlapping windows")
            shape += [windows, size // windows]
        reduction(op)(scenario, x.reshape(shape), {"dim": range(-1, -2 * len(outputs), -2)})

    return write


def ranking(scenario: Scenario, x: Tensor, dim: int, **settings: Any) -> None:
    keys = scenario.tensor(x.int() if x.dtype == torch.bool else x)
    scenario.call("top_k", keys=keys, carry="indices", **along(x, dim), **settings)


def top_k(scenario: Scenario, x: Tensor, arguments: Arguments) -> None:
    largest = arguments["largest"]
    order = ("descending" if largest else "ascending") if arguments["sorted"] else "none"
    ranking(scenario, x, dim=arguments["dim"], k=arguments["k"], largest=largest, order=order)


def sort(scenario: Scenario, x: Tensor, arguments: Arguments) -> None:
    descending, stable = arguments["descending"], bool(arguments.get("stable"))
    order = "descending" if descending else "ascending"
    ranking(scenario, x, dim=arguments["dim"], largest=descending, order=order, stable=stable)


def arg_extreme(largest: bool) -> Writer:
    def write(scenario: Scenario, x: Tensor, arguments: Arguments) -> None:
        dim = arguments["dim"]
        keys = x.flatten() if dim is None else x
        order = "descending" if largest else "ascending"
        ranking(scenario, keys, dim=dim or 0, k=1, largest=largest, order=order, stable=True)

    return write


# For each operator, without its outer underscores: what it is called in names, and its writer.
OPERATORS: dict[str, tuple[str, Writer]] = {
    "softmax": ("softmax", softmax),
    "safe_softmax": ("softmax", softmax),
    "log_softmax": ("log_softmax", log_softmax),
    "native_layer_norm": ("layer_norm", layer_norm),
    "native_group_norm": ("group_norm", group_norm),
    "rms_norm": ("rms_norm", rms_norm),
    "native_batch_norm": ("batch_norm", batch_norm),
    "native_batch_norm_legit": ("batch_norm", batch_norm),
    "native_batch_norm_legit_no_training": ("batch_norm", batch_norm),
    "cudnn_batch_norm": ("batch_norm", batch_norm),
    "miopen_batch_norm": ("batch_norm", batch_norm),
    "sum": ("sum", reduction("add")),
    "mean": ("mean", reduction("mean")),
    "prod": ("prod", reduction("mul")),
    "max": ("max", reduction("max")),
    "amax": ("max", reduction("max")),
    "min": ("min", reduction("min")),
    "amin": ("min", reduction("min")),
    "all": ("all", reduction("logical_and")),
    "any": ("any", reduction("logical_or")),
    "logsumexp": ("logsumexp", reduction("log_add")),
    "var": ("var", variance(takes_root=False)),
    "var_mean": ("var", variance(takes_root=False)),
    "std": ("std", variance(takes_root=True)),
    "std_mean": ("std", variance(takes_root=True)),
    "norm": ("norm", vector_norm),
    "linalg_vector_norm": ("norm", vector_norm),
    "adaptive_avg_pool2d": ("adaptive_avg_pool", adaptive_pool("mean")),
    "adaptive_avg_pool3d": ("adaptive_avg_pool", adaptive_pool("mean")),
    "adaptive_max_pool2d": ("adaptive_max_pool", adaptive_pool("max")),
    "adaptive_max_pool3d": ("adaptive_max_pool", adaptive_pool("max")),
    "topk": ("topk", top_k),
    "sort": ("sort", sort),
    "argmax": ("argmax", arg_extreme(largest=True)),
    "argmin": ("argmin", arg_extreme(largest=False)),
}

# The other operators that reduce or sort. A scenario cannot describe them, so they are listed.
UNRECORDED = re.compile(
    r"softmax|norm(?!al)|pool|attention|transformer|loss|cum(sum|prod|max|min)|median|kthvalue"
    r"|^mode$|unique|multinomial|nansum|aminmax|count_nonzero|reduce|scatter_add|index_add"
    r"|embedding_bag|[cp]?dist(_|$)|^hist|bincount|^trace$|cross_entropy"
)
