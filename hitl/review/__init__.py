"""The sample library and the review queue, which every task shares."""
