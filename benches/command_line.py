"""Times the command line against NumPy and against an earlier version, for docs/performance.md.

Usage: command_line.py TILESCOPE EARLIER_TILESCOPE
"""

import json
import resource
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np


def execute(*command: str | Path) -> bytes:
    return subprocess.run(command, check=True, capture_output=True).stdout


def elapsed(work: Callable[[], object], runs: int = 10) -> float:
    """The least time of some runs, in milliseconds."""
    return 1e3 * min(timeit.repeat(work, number=1, repeat=runs))


def command_time(*command: str | Path, runs: int = 10) -> float:
    return elapsed(lambda: execute(*command), runs)


def processor_time(*command: str | Path) -> float:
    """The CPU time of one run, on all cores together, in milliseconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    execute(*command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1e3 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def row(work: str, against: str, ours: float, theirs: float, most: float) -> None:
    ratio = f"{ours / theirs:.2f}" if ours / theirs <= most else f"**{ours / theirs:.2f}**"
    print(f"| {work} | {against} | {ours:,.0f} / {theirs:,.1f} | {ratio} | ≤ {most} |", flush=True)


def scenario(folder: Path, operation: str, shape: list[int], element: str, **keys: object) -> Path:
    path = folder / "scenario.json"
    settings = {"input": {"shape": shape, "type": element}, **keys}
    path.write_text(json.dumps({"version": 1, operation: settings}))
    return path


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(powers / powers.sum(-1, keepdims=True))


def against_numpy(tilescope: str, folder: Path) -> None:
    """The whole command is timed, but only NumPy's own work within Python."""
    data = folder / "data.npy"

    def run_on_data(operation: str, shape: list[int], **keys: object) -> float:
        np.save(data, np.random.default_rng(0).standard_normal(shape, dtype=np.float32))
        path = scenario(folder, operation, shape, "float", **keys)
        return command_time(tilescope, "run", path, "--data", data)

    against = "NumPy loading and computing it"
    ours = run_on_data("softmax", [150, 50257])
    row(
        "`run --data` of a 30 MB softmax",
        against,
        ours,
        elapsed(lambda: softmax(np.load(data))),
        10,
    )
    ours = run_on_data("reduce", [4096, 3072], dims=[0])
    row("`run --data` of a 50 MB sum", against, ours, elapsed(lambda: np.load(data).sum(0)), 10)


def against_earlier(tilescope: str, earlier: str, folder: Path) -> None:
    def compare(work: str, example: str, command: str, *options: str | Path) -> None:
        path = folder / "example.json"
        path.write_bytes(execute(earlier, "example", example))
        ours, theirs = (processor_time(it, command, path, *options) for it in (tilescope, earlier))
        row(f"{work} of `{example}`, in CPU time", "version 0.2.0", ours, theirs, 0.5)

    compare("a GIF", "sort-100k", "export", "-o", folder / "sort.gif")
    tile_counts = ["--vary", "target.tiles=1..1472", "-o", str(folder / "sweep.csv")]
    compare("a sweep over 1,472 tile counts", "sort-100k", "sweep", *tile_counts)


def each_command(tilescope: str, folder: Path) -> None:
    """One kind of layer at a size to learn from, at a real size, and at ten times that."""
    commands = [["plan"], ["run"], ["export", "-o", str(folder / "plan.svg")], ["advise"]]
    print("\n| Softmax of half | " + " | ".join(f"`{name}`, ms" for name, *_ in commands) + " |")
    print("| --- |" + " --: |" * len(commands))
    for shape in ([4, 64], [12, 128, 128], [120, 128, 128]):
        path = scenario(folder, "softmax", shape, "half")
        times = (command_time(tilescope, name, path, *rest, runs=3) for name, *rest in commands)
        print(f"| {shape} | " + " | ".join(f"{time:,.0f}" for time in times) + " |", flush=True)


def main() -> None:
    tilescope, earlier = sys.argv[1:]
    with tempfile.TemporaryDirectory() as name:
        against_numpy(tilescope, Path(name))
        against_earlier(tilescope, earlier, Path(name))
        each_command(tilescope, Path(name))


if __name__ == "__main__":
    main()
