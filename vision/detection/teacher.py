"""The teacher: a large, slow detector from Hugging Face that labels pictures for the Rec-network."""

import cv2
import numpy as np
import torch
import transformers
from safetensors import SafetensorError
from torchvision.ops import nms

from vision.arrays import Image
from vision.boxes import Detections
from vision.downloads.hub import hub_model
from vision.errors import InputError
from vision.training.loop import best_device, fast_arithmetic

DEFAULT_TEACHER = "facebook/detr-resnet-50"
INPUT_SIZE = {"shortest_edge": 800, "longest_edge": 1333}  # at 480 it misses twice as many small people
LABEL_SCORE = 0.85
SAME_PERSON_IOU = 0.6


class Teacher:
    def __init__(self, name: str = DEFAULT_TEACHER) -> None:
        """``name`` is a detection model on Hugging Face, or a folder that holds one."""
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._device = best_device()
        folder = hub_model(name)
        try:
            self._processor = transformers.AutoImageProcessor.from_pretrained(folder, size=INPUT_SIZE)
            model = transformers.AutoModelForObjectDetection.from_pretrained(folder, use_safetensors=True)
        except (OSError, ValueError, SafetensorError) as error:
            raise InputError("%(folder)s: this is no detection model, or it is damaged.", folder=folder) from error
        self._model = model.eval().to(self._device, memory_format=torch.channels_last)
        self._people = [number for number, label in model.config.id2label.items() if label.lower() == "person"]
        if not self._people:
            raise InputError("%(name)s: this teacher model has no class “person”", name=name)

    def people(self, image: Image, min_score: float) -> Detections:
        inputs = self._processor(images=cv2.cvtColor(image, cv2.COLOR_BGR2RGB), return_tensors="pt").to(self._device)
        with torch.inference_mode(), fast_arithmetic(self._device):
            outputs = self._model(**inputs)
        outputs.logits, outputs.pred_boxes = outputs.logits.float(), outputs.pred_boxes.float()
        (found,) = self._processor.post_process_object_detection(outputs, min_score, [image.shape[:2]])
        xyxy, scores, labels = (found[key].cpu().numpy() for key in ("boxes", "scores", "labels"))
        inside = xyxy.clip(0, np.tile(image.shape[1::-1], 2))
        return Detections(inside, scores, np.zeros(len(scores), int))[np.isin(labels, self._people)]

    def label(self, image: Image) -> Detections:
        """The people to learn from: those of whom it is sure, once each."""
        found = self.people(image, LABEL_SCORE)
        kept = nms(torch.from_numpy(found.xyxy).float(), torch.from_numpy(found.scores), SAME_PERSON_IOU)
        return found[kept.numpy()]
