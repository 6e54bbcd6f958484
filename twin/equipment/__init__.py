"""Links to the machines of the line: signals out and inputs in, over Modbus TCP and MQTT."""
