"""From typing the command to a first frame of the village, in a new process."""

import os
import subprocess
import sys
import tempfile
from time import perf_counter

COLD_SECONDS, WARM_SECONDS = 30, 3


def main():
    with tempfile.TemporaryDirectory() as folder:
        times = []
        for _ in range(4):
            start = perf_counter()
            command = [sys.executable, "-m", "mobkit", "view", "--ticks", "1", "--screenshot", "frame.png"]
            environment = os.environ | {"MOBKIT_CACHE": os.path.join(folder, "cache")}
            subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
            times.append(perf_counter() - start)
    cold, warm = times[0], sorted(times[1:])[1]
    print(f"start: first frame in {cold:.1f} s from cold, {warm:.1f} s warm")
    return cold <= COLD_SECONDS and warm <= WARM_SECONDS
