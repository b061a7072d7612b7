"""Times the commands on a generated clinic, from start to exit, with their memory besides mapped files.

A size of 1 is 53,381 photos of 7,347 patients. With --bare there are no photos: `split`, `evaluate` and the
gallery get generated tables and random embeddings, so that they can be timed at ten times that size.
"""

import argparse
import contextlib
import csv
import re
import shlex
import subprocess
import time
from pathlib import Path

import numpy as np
import psutil
from product import PROGRAM, print_header, print_row

GALLERY = "-g clinic.gallery --key-file clinic.key"
PREPARE = "prepare clinic/visits.csv --links clinic/links.csv --group site"
LOOKUPS = (
    f"gallery identify large/photos/000/000000.jpg {GALLERY}",
    f"gallery verify {{patient}} large/photos/000/000000.jpg {GALLERY}",
    f"gallery find amina {GALLERY}",
    f"gallery duplicates {GALLERY}",
    f"gallery check {GALLERY}",
    f"gallery export -o templates.json {GALLERY}",
    f"gallery forget {{patient}} --yes {GALLERY}",
    f"gallery rekey --new-key-file new.key {GALLERY}",
)
WHOLE_JOB = (
    f"{PREPARE} -w work",
    "split -w work",
    "train -w work",
    "evaluate -w work",
    "export -w work",
    f"{PREPARE.replace('prepare', 'run')} -w work",
    "export --check work/release",
    "compare -w work untuned run-1",
    "embed -w work -o embeddings.csv",
    "embed -w work --model fisherfaces -o fisherfaces.npy",
    "evaluate --embeddings embeddings.csv -o report",
    f"{PREPARE} -w work --save-crops crops",
    f"{PREPARE} -w hog --detector hog",
    f"{PREPARE} -w viola_jones --detector viola_jones",
    f"gallery init --release work/release --model-file model.int8.onnx {GALLERY}",
    f"gallery enrol clinic/visits.csv {GALLERY}",
    *LOOKUPS,
    "gallery migrate --release work/release -o next.gallery -g clinic.gallery --key-file new.key",
    "forget {patient} -w work --yes",
)


def measure(command: str) -> None:
    start = time.perf_counter()
    process = psutil.Popen([PROGRAM, *shlex.split(command), "--quiet"], stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            memory = process.memory_info()
            peak = max(peak, memory.rss - getattr(memory, "shared", 0))
        time.sleep(min(0.2, 0.002 + (time.perf_counter() - start) / 100))
    seconds = time.perf_counter() - start
    # 3 and 4 are answers: no, and not enough evidence.
    if process.returncode not in (0, 3, 4):
        raise subprocess.CalledProcessError(process.returncode, command)
    print_row(f"`{command.removesuffix(GALLERY).strip()}`", f"{seconds:.3g} s", f"{peak / 1e6:.0f} MB")


def set_up(program: str, arguments: str) -> None:
    subprocess.run(
        [PROGRAM.with_name(program), *shlex.split(arguments)], check=True, stdout=subprocess.DEVNULL
    )


def rows_of(path: str) -> list[dict[str, str]]:
    with open(path, encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def write_embeddings() -> None:
    """For the workspace's photos: each patient's direction, with noise."""
    splits = {row["patient"]: row["split"] for row in rows_of("work/split.csv")}
    rows = [row for row in rows_of("work/photos.csv") if row["patient"] in splits]
    with open("embeddings.csv", "w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["photo", "patient", "date", "site", "split"])
        table.writerows(
            [row["photo"], row["patient"], row["date"], row["site"], splits[row["patient"]]] for row in rows
        )
    random = np.random.default_rng(0)
    labels = np.unique([row["patient"] for row in rows], return_inverse=True)[1]
    directions = random.standard_normal((len(splits), 128), np.float32)
    np.save("embeddings.npy", directions[labels] + 1.5 * random.standard_normal((len(rows), 128), np.float32))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the clinic and its results go")
    parser.add_argument("--size", type=float, default=1)
    parser.add_argument("--bare", type=Path, metavar="RELEASE", help="any release bundle, for the gallery")
    parser.add_argument("--skip", default="^$", help="a regular expression of commands to leave out")
    arguments = parser.parse_args()
    patients, photos = round(7347 * arguments.size), round(53381 * arguments.size)
    release = arguments.bare and arguments.bare.resolve()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with contextlib.chdir(arguments.folder):
        print_header(f"{photos:,} photos of {patients:,} patients", "Time", "Memory")
        set_up("clinicface", "generate large --patients 1 --photos 1 --size 3000x4000")
        if release:
            set_up("fill_workspace", f"work {patients} {photos}")
            measure("split -w work")
            write_embeddings()
            set_up("clinicface", f"gallery init --release {shlex.quote(str(release))} {GALLERY}")
            set_up("fill_gallery", f"clinic.gallery clinic.key {patients}")
        else:
            measure(f"generate clinic --patients {patients} --photos {photos}")
        patient = rows_of("work/photos.csv" if release else "clinic/visits.csv")[0]["patient"]
        for command in ("evaluate --embeddings embeddings.npy -o report", *LOOKUPS) if release else WHOLE_JOB:
            if not re.search(arguments.skip, command):
                measure(command.format(patient=patient))


if __name__ == "__main__":
    main()
