"""The scanning rig: a camera on two axes, which a PLC moves over a plate."""
