"""Records models, simulates the recordings, and compares the results with PyTorch's own."""

import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

from tilescope_recorder import record, recording

ROOT = Path(__file__).parents[2]
TILESCOPE = os.environ.get("TILESCOPE", ROOT / "target/debug/tilescope")


@pytest.fixture(autouse=True)
def work_in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)


class Function(nn.Module):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__()
        self.function = function

    def forward(self, *inputs: Tensor) -> Any:
        return self.function(*inputs)


def tilescope(*arguments: str) -> Any:
    printed = subprocess.run([TILESCOPE, *arguments], capture_output=True, text=True, check=False)
    assert printed.returncode == 0, printed.stderr
    return json.loads(printed.stdout)


def scenario() -> Any:
    return json.loads(Path("model.json").read_text())


def outputs() -> list[Any]:
    return list(tilescope("run", "model.json", "--data", "model.npz", "--json")["outputs"])


def as_tensor(output: Any) -> Tensor:
    return torch.tensor([float(value) for value in output["values"]]).reshape(output["shape"])


def simulate(model: nn.Module, inputs: Any) -> dict[str, Tensor]:
    """Each operation's result in float, by name."""
    record(model, inputs, "model", dtype=torch.float32)
    return {output["name"]: as_tensor(output) for output in outputs()}


def assert_agrees(simulated: Tensor, own: Tensor, name: str = "") -> None:
    """Errors are measured against the largest value, as a sum that cancels has no size."""
    own = own.detach().float()
    tolerance = 1e-4 * own.abs().max().item()
    torch.testing.assert_close(
        simulated.reshape(own.shape), own, rtol=0, atol=tolerance, msg=lambda it: f"{name}: {it}"
    )


def module_outputs(model: nn.Module, kinds: Any, inputs: Tensor) -> dict[str, Tensor]:
    """What each module of these kinds returns in an ordinary forward pass."""
    names = {module: name for name, module in model.named_modules() if isinstance(module, kinds)}
    found = {}

    def keep(module: nn.Module, _: Any, output: Tensor) -> None:
        found[names[module]] = output.clone()

    hooks = [module.register_forward_hook(keep) for module in names]
    with torch.no_grad():
        model(inputs)
    for hook in hooks:
        hook.remove()
    return found


def test_every_layer_of_gpt2_agrees_with_pytorch() -> None:
    name = "openai-community/gpt2"
    model = AutoModelForCausalLM.from_pretrained(name)
    text = "Each tile adds up its own rows, and then one tile adds up the partial sums."
    tokens = AutoTokenizer.from_pretrained(name)(text, return_tensors="pt").input_ids
    simulated = simulate(model, tokens)
    assert len(simulated) == 37

    for layer, own in module_outputs(model, nn.LayerNorm, tokens).items():
        norm: Any = model.get_submodule(layer)
        assert_agrees(simulated.pop(layer) * norm.weight + norm.bias, own, layer)
    model.set_attn_implementation("eager")
    for block, own in enumerate(model(tokens, output_attentions=True).attentions):
        layer = f"transformer.h.{block}.attn.softmax"
        assert_agrees(simulated.pop(layer), own, layer)
    assert not simulated


def test_the_example_is_what_gpt2_records() -> None:
    model = AutoModelForCausalLM.from_pretrained("openai-community/gpt2")
    record(model, {"input_ids": torch.arange(64)[None]}, "model", values=False)
    assert [path.name for path in Path().iterdir()] == ["model.json"]
    example = json.loads((ROOT / "src/core/scenario/gpt2_forward_pass.json").read_text())
    assert scenario() == {**example, "title": "GPT2LMHeadModel"}


@pytest.mark.parametrize("training", [False, True])
def test_every_layer_of_resnet_agrees_with_pytorch(training: bool) -> None:
    model = AutoModel.from_pretrained("microsoft/resnet-50").train(training)
    images = torch.randn(2, 3, 64, 64)
    simulated = simulate(model, images)
    kinds = {kind for call in scenario()["calls"] for kind in call}
    assert kinds == {"batch_norm" if training else "map", "reduce"}
    assert "max_pool2d_with_indices (1)" in scenario()["note"]

    own_outputs = module_outputs(model, (nn.BatchNorm2d, nn.AdaptiveAvgPool2d), images)
    assert_agrees(simulated.pop("pooler"), own_outputs.pop("pooler"))
    assert len(own_outputs) == 53
    for layer, own in own_outputs.items():
        norm = model.get_submodule(layer)
        gain, bias = norm.weight[:, None, None], norm.bias[:, None, None]
        assert_agrees(simulated.pop(layer) * gain + bias, own, layer)
    assert all(name.endswith(":centred") for name in simulated)


OPERATORS: dict[str, Callable[[Tensor], Tensor]] = {
    "softmax": lambda x: x.softmax(1),
    "log_softmax": lambda x: x.log_softmax(-1),
    "layer_norm": lambda x: functional.layer_norm(x, x.shape[-2:], eps=0.1),
    "layer_norm of a vector": lambda x: functional.layer_norm(x.flatten(), [x.numel()]),
    "rms_norm": lambda x: functional.rms_norm(x, x.shape[-2:]),
    "group_norm": lambda x: functional.group_norm(x, 2),
    "instance_norm": functional.instance_norm,
    "sum": lambda x: x.sum(),
    "sum of truths": lambda x: (x > 0).sum((0, -1)),
    "mean": lambda x: x.transpose(0, 2).mean(1, keepdim=True),
    "mean of squares": lambda x: x.pow(2).mean(-1),
    "sum of squares": lambda x: (x * x).sum(-1),
    "squares that have changed": lambda x: x.square().add_(1).sum(-1),
    "prod": lambda x: x.prod(0),
    "max": lambda x: x.max(2).values,
    "amin": lambda x: x.amin((1, 2)),
    "any": lambda x: (x > 1).any(1),
    "all": lambda x: x.relu().all(0),
    "logsumexp": lambda x: x.logsumexp(-1),
    "var": lambda x: x.var((1, 3)),
    "std": lambda x: x.std(unbiased=False),
    "norm": lambda x: x.norm(dim=1),
    "norm of order 1": lambda x: x.norm(p=1),
    "global pool": lambda x: functional.adaptive_avg_pool2d(x, 1),
    "adaptive pool": lambda x: functional.adaptive_avg_pool2d(x, (2, 4)),
    "topk": lambda x: x.topk(3, dim=2).values,
    "smallest": lambda x: x.topk(3, largest=False).values,
    "sort": lambda x: x.sort(1).values,
    "sort of integers": lambda x: (100 * x).long().sort(descending=True).values,
}


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])
@pytest.mark.parametrize("name", OPERATORS)
def test_an_operator_agrees_with_pytorch(name: str, mode: Any) -> None:
    model, x = Function(OPERATORS[name]), torch.randn(2, 4, 6, 8, requires_grad=True)
    with mode(), recording(model, "model", dtype=torch.float32):
        own = model(x)
    assert "Not recorded" not in scenario()["note"]
    assert_agrees(as_tensor(outputs()[-1]), own)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x.argmax(),
        lambda x: x.argmin(0),
        lambda x: x.argsort(dim=1, stable=True),
        lambda x: x.argsort(dim=1, stable=True, descending=True),
    ],
)
def test_indices_break_ties_as_pytorch_does(function: Callable[[Tensor], Tensor]) -> None:
    x = torch.randint(3, (7, 9)).float()
    record(Function(function), x, "model")
    result = tilescope("run", "model.json", "--data", "model.npz", "--json")
    assert result["carried"]["values"] == function(x).flatten().tolist()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"is_causal": True, "scale": 0.7},
        {"attn_mask": torch.ones(6, 6).tril().bool()},
        {"attn_mask": torch.ones(6, 6).triu(1) * torch.finfo(torch.float32).min},
        {"enable_gqa": True},
    ],
)
def test_fused_attention_gives_its_softmax(options: dict[str, Any]) -> None:
    heads = 2 if "enable_gqa" in options else 4
    # With the identity for its values, attention returns its softmax.
    inputs = (
        torch.randn(2, 4, 6, 6),
        torch.randn(2, heads, 6, 6),
        torch.eye(6).repeat(2, heads, 1, 1),
    )
    model = Function(lambda *tensors: functional.scaled_dot_product_attention(*tensors, **options))
    (simulated,) = simulate(model, inputs).values()
    assert_agrees(simulated, model(*inputs))


def test_a_mask_is_no_overflow_in_half() -> None:
    lowest = torch.finfo(torch.float32).min
    scores = torch.tensor([[1, 2, lowest], [lowest] * 3, [1, 1, -torch.inf]])
    record(nn.Softmax(-1), scores, "model")
    (output,) = outputs()
    assert (output["type"], output["overflows"]) == ("half", 0)
    torch.testing.assert_close(as_tensor(output), scores.softmax(-1), rtol=0, atol=1e-3)


def test_a_transformer_encoder_leaves_its_fast_path() -> None:
    model = nn.TransformerEncoder(nn.TransformerEncoderLayer(8, 2, batch_first=True), 1).eval()
    inputs = {"src": torch.randn(1, 3, 8), "src_key_padding_mask": torch.tensor([[0, 0, 1]]).bool()}
    names = ["layers.0.self_attn.softmax", "layers.0.norm1", "layers.0.norm2"]
    assert list(simulate(model, inputs)) == names
    assert torch.backends.mha.get_fastpath_enabled()


def test_bfloat16_values_are_kept_exactly() -> None:
    x = torch.randn(3, 8).bfloat16() * 1e10
    record(nn.RMSNorm(8).bfloat16(), x, "model", dtype=None)
    (saved,) = np.load("model.npz").values()
    assert saved.tolist() == x.tolist()
    assert [(it["name"], it["type"]) for it in outputs()[-1:]] == [("rms_norm", "float")]


def test_every_operation_has_a_name_of_its_own() -> None:
    norm = nn.LayerNorm(4)
    model = nn.Sequential(norm, norm)
    for name in ['é/"<b>\\\n', "0#2", "a" + "x" * 200, "b" + "x" * 200]:
        model.add_module(name, nn.RMSNorm(4))
    names = [name for name in simulate(model, torch.randn(2, 4)) if ":" not in name]
    assert names == ["0", "0#2", 'é/"<b>__', "0_2", "x" * 80, "x" * 80 + "#2"]


def test_what_cannot_be_expressed_is_listed() -> None:
    def function(x: Tensor) -> Any:
        return x.sum(), x.cumsum(0), x.cumsum(1), x.norm(p=3), (x.long() + 2**40).max()

    assert list(simulate(Function(function), torch.randn(3, 3))) == ["sum"]
    listed = "cumsum (2), norm of order 3 (1), max of integers that need more than 32 bits (1)."
    assert scenario()["note"].endswith(listed)


def test_a_model_past_the_limit_on_operations_still_opens() -> None:
    model = Function(lambda x: [x.sum() for _ in range(2100)])
    record(model, torch.empty(4, device="meta"), "model", values=False)
    assert "past the limit of 2048 operations" in scenario()["note"]
    assert len(tilescope("plan", "model.json", "--json")["operations"]) > 2000


def test_a_failure_leaves_the_earlier_recording() -> None:
    record(nn.LayerNorm(4), torch.randn(2, 4), "model")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(RuntimeError):
        record(nn.Sequential(nn.Softmax(-1), nn.Linear(5, 5)), torch.randn(2, 4), "model")
    with pytest.raises(ValueError, match="no softmax"):
        record(nn.ReLU(), torch.randn(2, 4), "model")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
