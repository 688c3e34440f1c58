"""The parts of the Diagnose page. Tune uses `renaming` too."""
