"""A scanning rig: two axes behind a PLC that speaks Modbus TCP, and a camera that looks at a plate."""
