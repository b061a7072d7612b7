"""Runs the peers, and prints their times beside the product's."""

import os
import subprocess
import sys
from pathlib import Path

from product import print_row

PEERS = Path(__file__).parent / "peers"
# A tuned peer keeps the memory that it frees, as the product does, and may fold frozen weights.
TUNING = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 36), "TORCHINDUCTOR_FREEZING": "1"}


def peer(name: str, style: str, *arguments: object) -> float:
    command = [str(part) for part in (sys.executable, PEERS / f"{name}_peer.py", style, *arguments)]
    variables = {**os.environ, **({} if style == "plain" else TUNING)}
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE, env=variables).stdout)


def facenet(style: str, try_compile: bool, *arguments: object) -> float:
    """With `try_compile`, a tuned peer's time is the better of its own and that under torch.compile."""
    seconds = peer("facenet", style, *arguments)
    if style == "plain" or not try_compile:
        return seconds
    compiled = peer("facenet", style, *arguments, "--compile")
    print(style, *arguments, f"takes {seconds:.4g} s, and {compiled:.4g} s compiled", file=sys.stderr)
    return min(seconds, compiled)


def report(work: str, ours: float, peers: list[float], per_photo: bool = False) -> None:
    def figure(seconds: float) -> str:
        return f"{1 / seconds:.4g}/s" if per_photo else f"{seconds:.4g} s"

    print_row(work, figure(ours), *[f"{figure(theirs)} ({theirs / ours:.1f}x)" for theirs in peers])
