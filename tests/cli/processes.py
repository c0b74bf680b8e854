"""For the tests that watch engines and workers come and go."""

import time
from pathlib import Path

from harness import TIMEOUT

ENGINE = Path(__file__).with_name("scripted_engine.py")


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def wait_until(holds):
    deadline = time.monotonic() + TIMEOUT / 2
    while not holds():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
