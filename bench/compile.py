#!/usr/bin/env python3
"""Times a compiler on the shaders in bench/shaders, alone or beside DXC."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

SHADERS = Path(__file__).resolve().parent / "shaders"
TARGETS = {"DXIL": [], "SPIR-V": ["-spirv", "-fspv-target-env=vulkan1.2"]}


def cpu_time(command: Sequence[str]) -> float:
    """In milliseconds, with what the kernel spends on the process."""
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"error: this failed: {' '.join(command)}")
    return (usage.ru_utime + usage.ru_stime) * 1000


def least_times(compilers: Sequence[str], arguments: Sequence[str], runs: int) -> list[float]:
    """The compilers take turns, so that a busy moment slows them alike."""
    rounds = [[cpu_time([compiler, *arguments]) for compiler in compilers] for _ in range(runs)]
    return [min(times) for times in zip(*rounds, strict=True)]


def row(name: str, times: Sequence[float]) -> str:
    speed_up = f"{times[1] / times[0]:9.1f}x" if len(times) > 1 else ""
    return f"{name:24}" + "".join(f"{time:8.2f} ms" for time in times) + speed_up


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hlslc", help="the compiler to time")
    parser.add_argument("--dxc", help="another, to time beside it")
    parser.add_argument("--runs", type=int, default=5, help="the least of so many counts")
    options = parser.parse_args()
    compilers = [options.hlslc, options.dxc] if options.dxc else [options.hlslc]

    with tempfile.TemporaryDirectory() as scratch:
        for target, choice in TARGETS.items():
            print(f"{target:24}{'hlslc':>11}" + (f"{'DXC':>11}  speed-up" if options.dxc else ""))
            table = []
            for shader in sorted(SHADERS.glob("*.hlsl")):
                profile = shader.suffixes[0][1:] + "_6_6"
                arguments = [*choice, "-T", profile, str(shader), "-Fo", f"{scratch}/object"]
                table.append(least_times(compilers, arguments, options.runs))
                print(row(f"  {shader.stem}", table[-1]))
            means = [statistics.geometric_mean(column) for column in zip(*table, strict=True)]
            print(row("  geometric mean", means))


if __name__ == "__main__":
    main()
