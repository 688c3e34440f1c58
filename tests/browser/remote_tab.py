"""What the tabs of Firefox and WebKit share. Each has its own `value_of` and `errors`."""

import time

from harness.driving import PATIENCE_MS


class RemoteTab:
    def wait_for(self, expression):
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not self.value_of(f"!!({expression})"):
            assert time.monotonic() < deadline, (expression, self.errors)
            time.sleep(0.2)
