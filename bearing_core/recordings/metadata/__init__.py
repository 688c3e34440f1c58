"""Labels, speeds, machines and times, from names, folders and labels files."""
