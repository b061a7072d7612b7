"""Prints the seconds that facenet-pytorch takes to embed a photo, or for an epoch of the published recipe.

`plain` is as its tutorials use it. `tuned` adds channels-last tensors and fused Adam, and `tuned_bf16`
bfloat16 autocast. The weights and photos are random, and take as long as any others.
"""

import argparse
import math
from dataclasses import dataclass
from typing import Any

import torch
from facenet_pytorch import InceptionResnetV1
from timing import seconds_for
from torch import nn
from torch.nn import functional

TRIPLETS = 64
TOP_THIRD = ("mixed_7a", "repeat_3", "block8", "dropout", "last_linear", "last_bn")


@dataclass
class Peer:
    style: str
    device: str
    compiled: bool

    def place(self, value: Any) -> Any:
        layout = torch.contiguous_format if self.style == "plain" else torch.channels_last
        return value.to(self.device, memory_format=layout)

    def images(self, count: int) -> Any:
        return self.place(torch.randn(count, 3, 160, 160))

    def embed(self, model: Any, inputs: Any) -> Any:
        with torch.autocast(self.device, torch.bfloat16, enabled=self.style == "tuned_bf16"):
            return functional.normalize(model(inputs).float())

    def time_inference(self, model: Any, repeats: int) -> float:
        batch = self.images(32 if self.device == "cpu" else 128)
        with torch.no_grad():
            return seconds_for(lambda: self.embed(model, batch).cpu(), repeats) / len(batch)

    def time_embed(self) -> float:
        model = self.place(InceptionResnetV1().eval())
        return self.time_inference(torch.compile(model) if self.compiled else model, 8)

    def time_epoch(self, phase: int, train_photos: int, validation_photos: int) -> float:
        """One step is timed and multiplied up. Validation embeds each photo once."""
        base = InceptionResnetV1().eval().requires_grad_(False)
        head = nn.Sequential(nn.Linear(512, 1000), nn.BatchNorm1d(1000), nn.ReLU(), nn.Linear(1000, 128))
        for name, layer in base.named_children():
            if phase == 3 or (phase == 2 and name in TOP_THIRD):
                layer.train().requires_grad_(True)
        model = self.place(nn.Sequential(base, head))
        trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
        optimiser = torch.optim.Adam(trained, 1e-5, fused=self.style != "plain")
        mode = "default" if self.device == "cpu" else "reduce-overhead"
        forward = torch.compile(model, mode=mode) if self.compiled else model
        batch = self.images(3 * TRIPLETS)

        def step() -> float:
            optimiser.zero_grad()
            anchor, positive, negative = self.embed(forward, batch).chunk(3)
            loss = functional.softplus(128 * ((anchor * (negative - positive)).sum(1) + 0.2)).mean()
            loss.backward()
            optimiser.step()
            return float(loss.item())

        repeats = 1 if self.device == "cpu" else 20
        seconds = math.ceil(train_photos / TRIPLETS) * seconds_for(step, repeats)
        return seconds + validation_photos * self.time_inference(model.eval(), repeats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("style", choices=["plain", "tuned", "tuned_bf16"])
    parser.add_argument("--epoch", nargs=3, type=int, metavar=("PHASE", "TRAIN_PHOTOS", "VALIDATION_PHOTOS"))
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--compile", action="store_true")
    arguments = parser.parse_args()
    torch.backends.cudnn.benchmark = arguments.style != "plain"
    peer = Peer(arguments.style, arguments.device, arguments.compile)
    print(peer.time_epoch(*arguments.epoch) if arguments.epoch else peer.time_embed())


if __name__ == "__main__":
    main()
