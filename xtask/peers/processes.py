"""Timing, and work in other processes."""

import math
import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# A child inherits its parent's peak memory, so a small parent does the measuring.
MEASURE = """
import resource, subprocess, sys, threading, time
start = time.perf_counter()
child, cap = subprocess.Popen(sys.argv[2:], stdout=subprocess.DEVNULL), float(sys.argv[1])
timer = threading.Timer(cap, child.kill)
timer.start()
status = child.wait()
timer.cancel()
assert status == 0 or time.perf_counter() - start >= cap
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, time.perf_counter() - start)
"""


def timed(work: Callable[[], T], runs: int = 1) -> tuple[T, float]:
    """The result and the least time of some runs."""
    least = math.inf
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        least = min(least, time.perf_counter() - start)
    return result, least


def isolated(work: Callable[[], T], seconds: float) -> T | None:
    """The result of work in a process of its own, or None if it crashes or takes too long."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=lambda: sender.send(work()))
    process.start()
    sender.close()
    try:
        result: T | None = receiver.recv() if receiver.poll(seconds) else None
    except EOFError:
        result = None
    process.kill()
    process.join()
    return result


def measure(command: list[str], cap: float = 3600) -> tuple[float, float]:
    """A command's peak resident memory in bytes, and its seconds. It is stopped at the cap."""
    printed = subprocess.check_output([sys.executable, "-c", MEASURE, str(cap), *command])
    peak, seconds = map(float, printed.split())
    return peak * (1 if sys.platform == "darwin" else 1024), seconds
