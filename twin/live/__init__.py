"""The running twin: observations in, snapshots and camera pictures out."""
