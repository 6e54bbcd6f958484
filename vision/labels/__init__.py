"""Box labels in the COCO, VOC and YOLO formats."""
