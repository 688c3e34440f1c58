"""`python -m bearing_core` is the `bearing-lens` command."""

from bearing_core.cli import main

main(prog_name="bearing-lens")
