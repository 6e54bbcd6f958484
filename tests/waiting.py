import time


def wait_for(condition, what="the condition", timeout=90, every=0.05):
    """The first true value of ``condition()``. The timeout only ends a hang, so it is long."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(every)
    return value
