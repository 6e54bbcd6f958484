"""Actions from joints and tools: pose, smoothing, the workpiece-attention GRU, and its training."""
