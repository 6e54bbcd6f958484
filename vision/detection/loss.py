"""What the detector is trained toward: soft targets round each centre, quality focal loss and GIoU."""

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.ops import generalized_box_iou_loss

from vision.detection.network import Prediction

CELLS_PER_BOX = 10
BOX_WEIGHT = 2.0
ANCHOR_WEIGHT = 0.1


def _overlap(one: Tensor, other: Tensor) -> Tensor:
    """IoU, row by row."""
    shared = (torch.minimum(one[:, 2:], other[:, 2:]) - torch.maximum(one[:, :2], other[:, :2])).clamp(min=0).prod(1)
    return shared / ((one[:, 2:] - one[:, :2]).prod(1) + (other[:, 2:] - other[:, :2]).prod(1) - shared)


def _best(values: Tensor, groups: Tensor, count: int) -> Tensor:
    """For each value, the largest of its group."""
    return values.new_zeros(count).scatter_reduce(0, groups, values, "amax")[groups]


@torch.no_grad()
def assign(scores: Tensor, xyxy: Tensor, centres: Tensor, truth: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Choose the cells that answer for each true box: (box, cell, target score).

    A Gaussian round the box's centre decides at first; as training goes on, so does how well a cell
    already fits. The best cell's target is its IoU, so a score also says how good its box is.
    """
    classes, pictures = truth[:, 4:].long().T
    half_sides = ((truth[:, 2:4] - truth[:, :2]) / 2).clamp(min=5)[:, None]
    offsets = (centres - ((truth[:, :2] + truth[:, 2:4]) / 2)[:, None]) / half_sides
    boxes, cells = (offsets.abs().amax(-1) < 1).nonzero().T
    overlap = _overlap(truth[boxes, :4], xyxy[pictures[boxes], cells])
    nearness = torch.exp(-offsets[boxes, cells].square().sum(-1))
    fitness = nearness * overlap.pow(4) * scores[pictures[boxes], cells, classes[boxes]].sqrt()
    by_box = fitness.new_zeros(offsets.shape[:2]).index_put((boxes, cells), fitness)
    chosen = fitness >= by_box.topk(min(CELLS_PER_BOX, len(centres))).values[boxes, -1].clamp(min=1e-20)
    # A cell that several boxes choose answers for the one that it fits best.
    chosen &= overlap >= _best(overlap * chosen, pictures[boxes] * len(centres) + cells, len(scores) * len(centres))
    kept = chosen.nonzero()[:, 0]
    boxes, cells, overlap, fitness = boxes[kept], cells[kept], overlap[kept], fitness[kept]
    return boxes, cells, (fitness / _best(fitness, boxes, len(truth))).sqrt() * _best(overlap, boxes, len(truth))


def detection_loss(prediction: Prediction, truth: Tensor, log_anchors: Tensor) -> Tensor:
    """``truth`` has a row of x1, y1, x2, y2, class and picture for each box of the batch."""
    scores = prediction.logits.sigmoid()
    boxes, cells, quality = assign(scores, prediction.xyxy, prediction.centres, truth)
    true_xyxy, (classes, pictures) = truth[boxes, :4], truth[boxes, 4:].long().T
    targets = torch.zeros_like(scores).index_put((pictures, cells, classes), quality)
    entropy = functional.binary_cross_entropy_with_logits(prediction.logits, targets, reduction="none")
    box_loss = generalized_box_iou_loss(prediction.xyxy[pictures, cells], true_xyxy)
    log_sides = (true_xyxy[:, 2:] - true_xyxy[:, :2]).log()
    nearest = (log_sides.diff() - log_anchors[0].diff().T).abs().argmin(1)
    anchor_loss = functional.cross_entropy(prediction.anchor_logits[pictures, cells], nearest, reduction="none")
    score_loss: Tensor = (entropy * (scores - targets).square()).sum()
    shape_loss: Tensor = (quality * (BOX_WEIGHT * box_loss + ANCHOR_WEIGHT * anchor_loss)).sum()
    return (score_loss + shape_loss) / targets.sum().clamp(min=len(scores))
