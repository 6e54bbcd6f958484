"""Training runs for every task: when they happen, how they end, and whether their model goes live. Also drift."""
