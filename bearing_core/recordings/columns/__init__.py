"""The role of each column of a sheet: signal, time, speed, label or feature."""
