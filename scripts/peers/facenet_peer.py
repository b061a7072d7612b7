"""Prints the seconds that facenet-pytorch takes to embed a photo, or for an epoch of the published recipe.

`plain` is as its tutorials use it. `tuned` adds channels-last tensors, fused Adam and small
frozen batches, and `tuned_bf16` bfloat16 autocast. The weights and photos are random.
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


class Normalize(nn.Module):  # type: ignore[misc]
    def forward(self, rows: Any) -> Any:
        return functional.normalize(rows.float())


def split_network(phase: int) -> tuple[Any, Any]:
    """The layers that a phase leaves frozen, and those that it trains."""
    backbone = InceptionResnetV1()
    layers = list(backbone.children())
    layers.insert(layers.index(backbone.last_linear), nn.Flatten())
    layers.append(Normalize())
    cut = (len(layers), layers.index(backbone.mixed_7a), 0)[phase - 1]
    head = [nn.Linear(512, 1000), nn.BatchNorm1d(1000), nn.ReLU(), nn.Linear(1000, 128), Normalize()]
    return nn.Sequential(*layers[:cut]).eval(), nn.Sequential(*layers[cut:], *head)


@dataclass
class Peer:
    style: str
    device: str
    compiled: bool

    @property
    def chunk(self) -> int:
        """Images in a batch without gradients. A small one stays in a CPU's cache."""
        return 32 if self.device == "cpu" else 3 * TRIPLETS

    def place(self, value: Any) -> Any:
        layout = torch.contiguous_format if self.style == "plain" else torch.channels_last
        return value.to(self.device, memory_format=layout)

    def runner(self, model: Any, may_compile: bool = True) -> Any:
        model = self.place(model)
        if self.compiled and may_compile and len(model) > 0:
            model = torch.compile(model, mode="default" if self.device == "cpu" else "reduce-overhead")
        return torch.autocast(self.device, torch.bfloat16, enabled=self.style == "tuned_bf16")(model.__call__)

    def time_inference(self, work: Any) -> float:
        batch = self.place(torch.randn(self.chunk, 3, 160, 160))
        with torch.no_grad():
            return seconds_for(lambda: work(batch).cpu(), 4) / self.chunk

    def time_embed(self) -> float:
        return self.time_inference(self.runner(split_network(1)[0]))

    def time_epoch(self, phase: int, train_photos: int, validation_photos: int) -> float:
        """One step is timed and multiplied up. Validation embeds each photo once."""
        frozen, trained = split_network(phase)
        run_frozen, run_trained = self.runner(frozen), self.runner(trained)
        optimiser = torch.optim.Adam(trained.parameters(), 1e-5, fused=self.style != "plain")
        batch = self.place(torch.randn(3 * TRIPLETS, 3, 160, 160))

        def step() -> float:
            optimiser.zero_grad()
            with torch.no_grad():
                parts = batch.split(len(batch) if self.style == "plain" else self.chunk)
                features = torch.cat([run_frozen(part) for part in parts])
            anchor, positive, negative = run_trained(features).chunk(3)
            loss = functional.softplus(128 * ((anchor * (negative - positive)).sum(1) + 0.2)).mean()
            loss.backward()
            optimiser.step()
            return float(loss.item())

        seconds = math.ceil(train_photos / TRIPLETS) * seconds_for(step, 1 if self.device == "cpu" else 20)
        validate = self.runner(trained.eval(), may_compile=False)
        return seconds + validation_photos * self.time_inference(lambda images: validate(run_frozen(images)))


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
