"""The shaft's speed as a file measured it: tachometer pulses and speed profiles."""
