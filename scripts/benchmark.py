"""Times clinicface beside its peers. Start it through scripts/benchmark, on an idle machine.

The product's commands are timed from start to exit. The peers are timed warm, without their imports.
"""

import argparse
import tempfile
from pathlib import Path

import cv2
import numpy as np
from contest import facenet, peer, report
from product import clinicface, print_header, settings

STYLES = ("plain", "tuned", "tuned_bf16")
EPOCHS = 30


def write_phone_photos(sources: list[Path], folder: Path) -> None:
    """Enlarges photos to 12 megapixels, with grain, so that they are as costly to decode as a phone's."""
    grain = np.random.default_rng(0).integers(0, 10, (4000, 3000, 1), np.uint8).repeat(3, 2)
    for source in sources:
        original = cv2.imread(str(source))
        assert original is not None
        photo = cv2.resize(original[:, 31:219], (3000, 4000), interpolation=cv2.INTER_CUBIC)
        (folder / source.parent.name).mkdir(parents=True, exist_ok=True)
        path = folder / source.parent.name / source.name
        cv2.imwrite(str(path), cv2.add(photo, grain), [cv2.IMWRITE_JPEG_QUALITY, 90])


def benchmark_prepare(work: str, folder: Path, workspace: Path, plain_photos: int) -> None:
    photos = sorted(folder.glob("*/*.jpg"))
    ours = clinicface("prepare", folder, "-w", workspace, "--faces", "central")["wall_seconds"] / len(photos)
    plain = peer("prepare", "plain", *photos[:plain_photos])
    report(work, ours, [plain, peer("prepare", "tuned", *photos[: 20 * plain_photos])], per_photo=True)


def benchmark_training(table: Path, workspace: Path, compiled: list[str]) -> None:
    clinicface("prepare", table, "-w", workspace)
    clinicface("split", "-w", workspace)
    train = ("train", "-w", workspace, "--config", "published")
    two = clinicface(*train, "--max-epochs", EPOCHS, *settings({"train.all.learning_rate": 0}))
    skip_two = settings({"train.head.learning_rate": 0, "train.top.learning_rate": 0})
    third = clinicface(*train, "--max-epochs", 1, *skip_two)
    epochs = []
    for number, phase in enumerate([*two["phases"][:2], third["phases"][2]], 1):
        sizes = (two["train_photos"], two["validation_photos"])
        epochs.append([facenet(style, style in compiled, "--epoch", number, *sizes) for style in STYLES])
        report(f"Phase {number} epoch", phase["seconds"] / phase["epochs"], epochs[-1])
    both = [EPOCHS * (first + second) for first, second in zip(epochs[0], epochs[1], strict=True)]
    report(f"Phases 1 and 2, {EPOCHS} epochs each, cache cold", two["wall_seconds"], both)


def benchmark_embed(workspace: Path, trained: Path, output: Path, compiled: list[str]) -> None:
    clinicface("split", "-w", workspace)
    clinicface("export", "-w", trained)
    peers = [facenet(style, style in compiled) for style in STYLES[:2]]
    for precision, model in [("float32", "untuned"), ("int8", trained / "release" / "model.int8.onnx")]:
        result = clinicface("embed", "-w", workspace, "--model", model, "-o", output)
        report(f"`embed`, {precision}", result["wall_seconds"] / result["photos"], peers, per_photo=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds lfw/ and fgnet/")
    parser.add_argument(
        "--compile", nargs="+", default=[], choices=STYLES[1:], help="also try these under torch.compile"
    )
    arguments = parser.parse_args()
    lfw = arguments.data / "lfw" / "images"
    print_header("Work", "clinicface", "Plain", "Tuned", "Tuned, bfloat16")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_phone_photos(sorted(lfw.glob("*/*.jpg"))[::16], scratch / "phone")
        benchmark_prepare("`prepare`, 12-megapixel JPEGs", scratch / "phone", scratch / "large", 3)
        benchmark_prepare("`prepare`, LFW", lfw, scratch / "lfw", 80)
        benchmark_training(arguments.data / "fgnet" / "fold1.csv", scratch / "fgnet", arguments.compile)
        benchmark_embed(scratch / "lfw", scratch / "fgnet", scratch / "embeddings.csv", arguments.compile)


if __name__ == "__main__":
    main()
