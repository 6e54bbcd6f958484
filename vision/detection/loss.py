"""What the detector is trained toward: soft targets round each centre, quality focal loss and GIoU."""

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.ops import box_iou, generalized_box_iou_loss

from vision.detection.network import Prediction

CELLS_PER_BOX = 10
BOX_WEIGHT = 2.0
ANCHOR_WEIGHT = 0.1


@torch.no_grad()
def assign(scores: Tensor, xyxy: Tensor, centres: Tensor, truth: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Choose the cells that answer for each true box of one picture: (cell, box, target score).

    A Gaussian round the box's centre decides at first; as training goes on, so does how well a cell
    already fits. The best cell's target is its IoU, so a score also says how good its box is.
    """
    true_xyxy = truth[:, :4]
    half_sides = ((true_xyxy[:, 2:] - true_xyxy[:, :2]) / 2).clamp(min=5)[:, None]
    offsets = (centres - ((true_xyxy[:, :2] + true_xyxy[:, 2:]) / 2)[:, None]) / half_sides
    overlap = box_iou(true_xyxy, xyxy)
    nearness = torch.exp(-offsets.square().sum(-1)) * (offsets.abs().amax(-1) < 1)
    fitness = nearness * overlap.pow(4) * scores[:, truth[:, 4].long()].T.sqrt()
    chosen = fitness >= fitness.topk(min(CELLS_PER_BOX, len(centres))).values[:, -1:].clamp(min=1e-20)
    cells = chosen.any(0).nonzero()[:, 0]
    boxes = (overlap * chosen)[:, cells].argmax(0)
    best_fitness = torch.zeros(len(truth), device=truth.device).scatter_reduce(0, boxes, fitness[boxes, cells], "amax")
    best_overlap = torch.zeros(len(truth), device=truth.device).scatter_reduce(0, boxes, overlap[boxes, cells], "amax")
    return cells, boxes, (fitness[boxes, cells] / best_fitness[boxes]).sqrt() * best_overlap[boxes]


def detection_loss(prediction: Prediction, truths: list[Tensor], log_anchors: Tensor) -> Tensor:
    """``truths`` holds a row of x1, y1, x2, y2, class for each box of each picture."""
    scores = prediction.logits.sigmoid()
    targets = torch.zeros_like(scores)
    matches = []
    for picture, truth in enumerate(truths):
        if len(truth):
            cells, boxes, quality = assign(scores[picture], prediction.xyxy[picture], prediction.centres, truth)
            targets[picture, cells, truth[boxes, 4].long()] = quality
            matches.append((torch.full_like(cells, picture), cells, truth[boxes, :4], quality))
    entropy = functional.binary_cross_entropy_with_logits(prediction.logits, targets, reduction="none")
    loss = (entropy * (scores - targets).square()).sum()
    if matches:
        pictures, cells, true_xyxy, quality = map(torch.cat, zip(*matches, strict=True))
        box_loss = generalized_box_iou_loss(prediction.xyxy[pictures, cells], true_xyxy)
        log_sides = (true_xyxy[:, 2:] - true_xyxy[:, :2]).log()
        nearest = (log_sides.diff() - log_anchors[0].diff().T).abs().argmin(1)
        anchor_loss = functional.cross_entropy(prediction.anchor_logits[pictures, cells], nearest, reduction="none")
        loss = loss + (quality * (BOX_WEIGHT * box_loss + ANCHOR_WEIGHT * anchor_loss)).sum()
    return loss / targets.sum().clamp(min=len(truths))
