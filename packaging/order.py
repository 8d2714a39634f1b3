#!/usr/bin/env python3
"""Prints the functions that compiles run, the commonest first, for the linker to put side by side.

A small compile spends more time mapping scattered pages of code than running them.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGETS: tuple[list[str], ...] = ([], ["-spirv", "-fspv-target-env=vulkan1.2"])


def functions_run(command: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        trace = Path(scratch) / "trace"
        options = ["--tool=callgrind", "--demangle=no", "--show-below-main=yes", "--quiet"]
        options += ["--compress-strings=no", f"--callgrind-out-file={trace}"]
        outputs = ["-Fo", os.path.join(scratch, "object")]
        subprocess.run(["valgrind", *options, *command, *outputs], check=True)
        return re.findall(r"(?m)^fn=([^'\n]+)", trace.read_text())


def main() -> None:
    shaders = [(path, path.suffixes[0][1:]) for path in sorted(ROOT.glob("bench/shaders/*.hlsl"))]
    shaders += [(path, "cs") for path in sorted(ROOT.glob("bench/kernels/*.hlsl"))]
    commands = [
        [sys.argv[1], *target, "-T", f"{stage}_6_6", str(path)]
        for target in TARGETS
        for path, stage in shaders
    ]
    # Bit N says that compile N runs the function.
    users: defaultdict[str, int] = defaultdict(int)
    for number, command in enumerate(commands):
        for function in functions_run(command):
            users[function] |= 1 << number

    def place(function: str) -> tuple[int, int, str]:
        dxil, spirv = users[function] % (1 << len(shaders)), users[function] >> len(shaders)
        return (0 if dxil and spirv else 1 if dxil else 2, -users[function].bit_count(), function)

    print(*sorted(users, key=place), sep="\n")


if __name__ == "__main__":
    main()
