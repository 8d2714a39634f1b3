#!/usr/bin/env python3
"""Shows what ten times as much of one thing costs a compiler in CPU time and memory."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

# What a shader has for each number N: outside its entry point, and inside.
KINDS = {
    "functions": ("uint fN(uint x) { return x > N ? o[x] : x * N + 1; }", "x = fN(x);"),
    "statements": ("", "x = x * N + (x >> 3);"),
    "branches": ("", "if (x > N) x += o[N]; else o[x] = 1;"),
    "returns": ("", "if (x == N) return; x += o[x];"),
    "loops": ("", "for (uint iN = 0; iN < x; iN++) x ^= o[iN];"),
    "macros": ("#define MN(x) ((x) * N + 1)", "x = MN(x);"),
    "constants": ("static const uint cN = N + 2;", "x = x * cN + 1;"),
    "uniforms": ("uint uN;", "x = x * uN + 1;"),
    "textures": ("Texture2D<uint> tN;", "x = tN[x];"),
    "cbuffers": ("cbuffer BN { uint bN; }", "x = x * bN + 1;"),
}


def shader(outside: str, inside: str, count: int) -> str:
    def repeat(line: str) -> str:
        return "".join(line.replace("N", str(number)) + "\n" for number in range(count))

    return (
        f"RWStructuredBuffer<uint> o;\n{repeat(outside)}"
        f"[numthreads(1, 1, 1)] void main() {{\nuint x = o[0];\n{repeat(inside)}o[0] = x;\n}}\n"
    )


def cost(command: Sequence[str]) -> tuple[float, float]:
    """Milliseconds of CPU time, and the peak of resident memory in MiB."""
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"error: this failed: {' '.join(command)}")
    return (usage.ru_utime + usage.ru_stime) * 1000, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler")
    parser.add_argument("--count", type=int, default=500, help="the smaller of the two amounts")
    parser.add_argument("--runs", type=int, default=5, help="the least of so many counts")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "shader.hlsl"
        for target, choice in {"DXIL": [], "SPIR-V": ["-spirv"]}.items():
            print(f"{target:14}{options.count:10}{options.count * 10:11}    time  memory")
            for kind, (outside, inside) in KINDS.items():
                command = [options.compiler, *choice, "-Tcs_6_0", str(source), "-Fo", os.devnull]
                costs = []
                for count in (options.count, options.count * 10):
                    source.write_text(shader(outside, inside, count))
                    costs.append(min(cost(command) for _ in range(options.runs)))
                (few, little), (many, much) = costs
                print(f"  {kind:12}{few:7.1f} ms{many:8.1f} ms{many / few:7.1f}x{much / little:7.1f}x")


if __name__ == "__main__":
    main()
