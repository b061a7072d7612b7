"""Prints the seconds that Python takes to find and crop the face of one photo.

`plain` is facenet-pytorch's MTCNN as its tutorials use it. `tuned` is YuNet in a process for each core.
"""

import argparse
import functools
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from facenet_pytorch import MTCNN
from PIL import Image
from timing import seconds_for

LANDMARKS = np.array([[56.2, 73.5], [103.5, 73.3], [80.0, 100.5], [60.6, 128.2], [99.8, 127.9]])


@functools.cache
def yunet() -> Any:
    cv2.setNumThreads(1)
    path = Path(os.environ["CLINICFACE_MODELS"]) / "face_detection_yunet_2023mar.onnx"
    return cv2.FaceDetectorYN.create(str(path), "", (320, 320), 0.5)


def crop_with_yunet(path: Path) -> None:
    photo: Any = cv2.imread(str(path))
    scale = min(1.0, 320 / max(photo.shape[:2]))
    small = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    yunet().setInputSize(small.shape[1::-1])
    faces = yunet().detect(small)[1]
    if faces is not None:
        fit = cv2.estimateAffinePartial2D(faces[0, 4:14].reshape(5, 2) / scale, LANDMARKS, method=cv2.LMEDS)
        cv2.warpAffine(photo, fit[0], (160, 160))


def time_prepare(photos: list[Path], tuned: bool) -> float:
    if tuned:
        with ProcessPoolExecutor() as pool:
            return seconds_for(lambda: list(pool.map(crop_with_yunet, photos, chunksize=4)), 1) / len(photos)
    mtcnn = MTCNN(image_size=160)
    return seconds_for(lambda: [mtcnn(Image.open(path)) for path in photos], 1) / len(photos)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("style", choices=["plain", "tuned"])
    parser.add_argument("photos", nargs="+", type=Path)
    arguments = parser.parse_args()
    print(time_prepare(arguments.photos, arguments.style == "tuned"))


if __name__ == "__main__":
    main()
