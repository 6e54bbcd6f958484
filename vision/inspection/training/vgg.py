"""The paper's network: VGG16 with global average pooling, dropout and one softmax layer."""

import cv2
import numpy as np
from torch import Tensor, nn

from vision.arrays import Image
from vision.downloads.backbones import timm_model
from vision.inspection.training.backbones import imagenet_input

VGG = "vgg16.tv_in1k"
# The paper freezes 7 of 19 layers: the input, and two blocks of two convolutions and a pooling. Torch counts ReLUs too.
FROZEN_MODULES = 10
DROPOUT = 0.5
CHANGE = 0.2  # of shear, zoom and shift


class Tuned(nn.Module):
    """The layers that learn, from the frozen ones' output to the class logits."""

    def __init__(self, layers: list[nn.Module], classes: int) -> None:
        super().__init__()
        self.pooled = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten())
        self.dropout = nn.Dropout(DROPOUT)
        self.head = nn.Linear(512, classes)

    def forward(self, frozen: Tensor) -> Tensor:
        logits: Tensor = self.head(self.dropout(self.pooled(frozen)))
        return logits.float()


class Vgg16(nn.Module):
    def __init__(self, classes: int, *, pretrained: bool = True) -> None:
        super().__init__()
        network = timm_model(VGG, pretrained=pretrained, features_only=True)
        layers = [layer for layer in network.modules() if not list(layer.children())]
        self.frozen = nn.Sequential(*layers[:FROZEN_MODULES]).requires_grad_(False)
        self.tuned = Tuned(layers[FROZEN_MODULES:], classes)
        self.temperature = 1.0

    def forward(self, bgr: Tensor) -> Tensor:
        logits: Tensor = self.tuned(self.frozen(imagenet_input(bgr)))
        return (logits / self.temperature).softmax(1)


def square(image: Image, side_px: int, random: np.random.Generator | None = None) -> Image:
    """The middle of a tile at its own scale or, with ``random``, a sheared, zoomed, shifted and mirrored view of it."""
    linear, shift = np.eye(2), np.zeros(2)
    if random:
        linear = np.diag(1 + random.uniform(-CHANGE, CHANGE, 2)) @ [[1, random.uniform(-CHANGE, CHANGE)], [0, 1]]
        linear[:, 0] *= random.choice([-1, 1])
        shift = random.uniform(-CHANGE, CHANGE, 2) * side_px
    corner = (side_px - 1) / 2 + shift - linear @ (np.array(image.shape[1::-1]) - 1) / 2
    return cv2.warpAffine(image, np.column_stack([linear, corner]), (side_px, side_px), borderMode=cv2.BORDER_REFLECT)
