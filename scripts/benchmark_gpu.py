"""Checks `--config gpu` against the CPU, then times it beside its peers and at a large clinic's size.

It needs only the trainer build, FaceNet's weights and a Python with torch and facenet-pytorch.
"""

import argparse
import csv
import tempfile
from itertools import pairwise
from pathlib import Path
from typing import Any

import product
from contest import facenet, report
from product import clinicface, print_header, settings

PHASES = ("head", "top", "all")


def train(workspace: Path, device: str, *options: object) -> dict[str, Any]:
    return clinicface("train", "-w", workspace, "--device", device, *options)


def check_tracking(workspace: Path, device: str) -> None:
    """Takes 20 steps in each phase. An epoch is one step, and the first idle epoch halves the rate."""
    recipe = settings(
        {f"train.{phase}.max_epoch_steps": 1 for phase in PHASES}
        | {"train.max_epochs": 20, "train.criterion": "loss", "train.batch.patients": 8}
        | {"train.plateau.halve_after_epochs": 1, "train.plateau.stop_after_epochs": 20}
        | {"train.max_validation_photos": 32}
    )

    def history(name: str, *options: object) -> list[dict[str, str]]:
        train(workspace, "cpu" if name == "cpu" else device, "--name", name, *recipe, *options)
        with (workspace / "runs" / name / "history.csv").open(encoding="utf-8-sig") as file:
            return [row for row in csv.DictReader(file) if row["train_loss"]]

    expected = history("cpu", "--set=train.precision=float32")
    halvings = sum(
        a["phase"] == b["phase"] and a["learning_rate"] != b["learning_rate"] for a, b in pairwise(expected)
    )
    for precision in ("float32", "bfloat16"):
        rows = history(precision, "--config=gpu", f"--set=train.precision={precision}")
        gap = max(
            abs(float(a["train_loss"]) - float(b["train_loss"])) for a, b in zip(expected, rows, strict=True)
        )
        print(
            f"{precision}: within {gap:.2g} of the CPU's loss, in {len(rows)} steps and {halvings} halvings"
        )


def benchmark_epochs(workspace: Path, device: str, try_compile: bool) -> None:
    run = train(workspace, device, "--config=published", "--config=gpu", "--max-epochs=3")
    sizes = (run["train_photos"], run["validation_photos"])
    print_header("Work", "clinicface", "Plain", "Tuned, bfloat16")
    rows = []
    for number, phase in enumerate(run["phases"], 1):
        options = ("--device", device, "--epoch", number, *sizes)
        rows.append([facenet(style, try_compile, *options) for style in ("plain", "tuned_bf16")])
        report(f"Phase {number} epoch", phase["seconds"] / phase["epochs"], rows[-1])
    together = [3 * sum(column) for column in zip(*rows, strict=True)]
    report("Three epochs of each phase, cache cold", run["wall_seconds"], together)


def benchmark_clinic(workspace: Path, device: str, patients: int) -> None:
    photos = patients * 53381 // 7347
    clinicface("generate", workspace, "--crops", "--patients", patients, "--photos", photos)
    trained = train(workspace, device, "--config=gpu")["wall_seconds"]
    embedded = clinicface("embed", "-w", workspace, "--device", device, "-o", workspace / "all.npy")
    print(f"Default recipe, {photos} photos: train {trained:.0f} s, embed {embedded['wall_seconds']:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="such as build-trainer/bin/clinicface")
    parser.add_argument("--device", default="cuda")
    parser.add_argument(
        "--patients", type=int, default=7347, help="of the large clinic; the epochs take a seventh"
    )
    parser.add_argument("--no-compile", action="store_true", help="spare the peer's minutes in torch.compile")
    arguments = parser.parse_args()
    product.PROGRAM = arguments.program.resolve()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        clinicface("generate", scratch / "check", "--crops", "--patients", 40)
        check_tracking(scratch / "check", arguments.device)
        clinicface("generate", scratch / "epochs", "--crops", "--patients", max(arguments.patients // 7, 20))
        benchmark_epochs(scratch / "epochs", arguments.device, not arguments.no_compile)
        benchmark_clinic(scratch / "clinic", arguments.device, arguments.patients)


if __name__ == "__main__":
    main()
