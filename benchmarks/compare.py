#!/usr/bin/env python3
"""Times grince and the PyG peer, plain and tuned, in turns, and prints medians, spread and ratios.

Each run is a process of its own: one seed of the paper's recipe, from the files to the accuracy.
Data sets are NAME.zip or NAME/ in $GRINCE_DATA. Both sides read the same unpacked folder.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
MEASURES = {
    "epoch": "epoch, ms",
    "evaluate": "evaluation, s",
    "process": "whole process, s",
    "memory": "peak memory, MB",
}
SHAPE = {"layers": 3, "hidden": 32, "batch-size": 128, "epochs": 20}
Run = dict[str, float]
Runs = dict[str, dict[str, list[Run]]]  # by data set, then by contestant


def unpack(name: str, scratch: Path) -> Path:
    source = Path(os.environ.get("GRINCE_DATA", ".")) / name
    if source.is_dir():
        return source
    archive = source.with_name(f"{name}.zip")
    if not archive.exists():
        sys.exit(f"error: {archive} does not exist; set GRINCE_DATA to a folder that holds {name}.zip")
    shutil.unpack_archive(archive, scratch)
    return scratch / name


def measure(contestant: str, folder: Path, seed: int, args: argparse.Namespace) -> Run:
    if contestant == "grince":
        command = [args.grince, "benchmark", folder, "--preset=paper", "--seeds=1", "--no-baselines", "--json"]
    else:
        command = [sys.executable, HERE / "pyg_peer.py", folder, *(["--tuned"] if contestant == "tuned" else [])]
    shape = [f"--{name}={getattr(args, name.replace('-', '_'))}" for name in SHAPE]
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        process = subprocess.Popen(
            [*command, f"--seed={seed}", f"--device={args.device}", *shape], stdout=out, stderr=err
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        out.seek(0)
        err.seek(0)
        if status != 0:
            sys.exit(f"error: {contestant} failed on {folder.name}:\n{err.read()}")
        report = json.load(out)

    if contestant == "grince":
        result = report["results"][0]
        epoch = statistics.median(result["runs"][0]["epoch_seconds"])
        evaluate, accuracy = result["seconds"]["evaluate"], result["accuracy"]["mean"]
    else:
        epoch, evaluate, accuracy = report["median_epoch_s"], report["svm_s"], report["accuracy"]
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {
        "epoch": 1e3 * epoch,
        "evaluate": evaluate,
        "process": seconds,
        "memory": megabytes,
        "accuracy": 100 * accuracy,
    }


def spread(values: list[float]) -> str:
    """The median, and the range in brackets."""
    middle = statistics.median(values)
    digits = 0 if middle >= 100 else 1 if middle >= 10 else 2
    return f"{middle:.{digits}f} ({min(values):.{digits}f}-{max(values):.{digits}f})"


def print_table(runs: Runs, peers: list[str]) -> None:
    def row(*cells: str) -> None:
        print("| " + " | ".join(cells) + " |")

    def values(name: str, contestant: str, key: str) -> list[float]:
        return [run[key] for run in runs[name][contestant]]

    row("", "", *runs, "geometric mean")
    row(*["---"] * (len(runs) + 3))
    for key, title in (MEASURES | {"accuracy": "accuracy, %"}).items():
        for contestant in ["grince", *peers]:
            label = title if contestant == "grince" else ""
            row(label, contestant, *(spread(values(name, contestant, key)) for name in runs), "")
        for peer in peers if key in MEASURES else []:
            ratios = [
                statistics.median(values(name, peer, key)) / statistics.median(values(name, "grince", key))
                for name in runs
            ]
            row("", f"{peer} / grince", *(f"{r:.1f}x" for r in ratios), f"**{statistics.geometric_mean(ratios):.1f}x**")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="*", default=["NCI1", "PROTEINS", "DD", "REDDIT-BINARY"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--plain-rounds", type=int, help="fewer rounds for the plain peer, which is slow")
    parser.add_argument("--grince", type=Path, default=HERE.parent / "build" / "grince")
    parser.add_argument("--device", default="cpu")
    for name, default in SHAPE.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    args = parser.parse_args()
    rounds = {"grince": args.rounds, "tuned": args.rounds, "plain": args.rounds}
    if args.plain_rounds is not None:
        rounds["plain"] = min(args.plain_rounds, args.rounds)

    runs: Runs = {name: {contestant: [] for contestant in rounds} for name in args.datasets}
    with tempfile.TemporaryDirectory() as scratch:
        folders = {name: unpack(name, Path(scratch)) for name in args.datasets}
        for seed in range(args.rounds):
            for name, folder in folders.items():
                for contestant in (c for c, count in rounds.items() if seed < count):
                    runs[name][contestant].append(measure(contestant, folder, seed, args))
                    print(name, contestant, json.dumps(runs[name][contestant][-1]), file=sys.stderr)
    print_table(runs, [peer for peer in ["tuned", "plain"] if rounds[peer] > 0])


if __name__ == "__main__":
    main()
