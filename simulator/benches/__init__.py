"""A simulated assembly bench and sewing bench, as cameras whose truth is known."""
