#!/usr/bin/env python3
"""Runs the kernels in bench/kernels as PTX on an NVIDIA GPU, and compares them with `hlslc run`.

    bench/ptx.py target/release/hlslc

It needs NumPy and CuPy. The exit status is 1 if any kernel gives other values.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import cupy  # type: ignore[import-not-found]
import numpy  # type: ignore[import-not-found]

WORDS = 1 << 22
# Rounding differs, and at an edge that can send a path another way.
MOST_DIFFERING = 0.01


def on_cpu(hlslc: str, kernel: Path, groups: list[int], numbers: Any) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        numbers.tofile(f"{folder}/in")
        numpy.zeros(WORDS, numpy.uint32).tofile(f"{folder}/out")
        options = ["-T", "cs_6_6", "--wave-size", "32", "--groups", ",".join(map(str, groups))]
        options += [f"--bind=In={folder}/in", f"--bind=Out={folder}/out", f"--out=Out={folder}/out"]
        subprocess.run([hlslc, "run", kernel, *options], check=True)
        return numpy.fromfile(f"{folder}/out", numpy.uint32)


def on_gpu(ptx: Path, groups: list[int], numbers: Any) -> tuple[Any, float]:
    """The output, and the milliseconds that a later launch takes."""
    buffers = {"In": cupy.asarray(numbers), "Out": cupy.zeros(WORDS, numpy.uint32)}
    header = [line.split()[1:] for line in ptx.read_text().splitlines() if line.startswith("// ")]
    block = next(tuple(map(int, words[1:])) for words in header if words[0] == "block")
    arguments = tuple(
        buffers[words[2]] if words[1] == "address" else numpy.uint32(buffers[words[2]].nbytes)
        for words in header
        if words[0] == "parameter"
    )
    kernel = cupy.RawModule(path=str(ptx)).get_function("main")
    kernel(tuple(groups), block, arguments)
    output = buffers["Out"].get()
    start, end = cupy.cuda.Event(), cupy.cuda.Event()
    start.record()
    kernel(tuple(groups), block, arguments)
    end.record()
    end.synchronize()
    return output, cupy.cuda.get_elapsed_time(start, end)


def differing(found: Any, wanted: Any) -> float:
    """The share of written words that differ: floats by over a thousandth, and integers at all."""
    a, b = found.view(numpy.float32), wanted.view(numpy.float32)
    is_near = (abs(b) > 1e-30) & (abs(a - b) <= 1e-3 * numpy.maximum(abs(b), 1))
    return float(((found != wanted) & ~is_near).sum() / numpy.count_nonzero(found | wanted))


def main(hlslc: str) -> int:
    numbers = numpy.random.default_rng(1).random(WORDS, numpy.float32)
    shares = []
    for kernel in sorted(Path(__file__).parent.glob("kernels/*.hlsl")):
        groups = [int(count) for count in kernel.read_text().splitlines()[0].split()[2:]]
        with tempfile.NamedTemporaryFile(suffix=".ptx") as ptx:
            command = [hlslc, "--target=nvptx64-nvidia-cuda", str(kernel), "-Fo", ptx.name]
            errors = subprocess.run(command, capture_output=True, text=True, check=False).stderr
            if "a texture is not supported" in errors:
                print(f"{kernel.stem:16} reads a texture")
                continue
            found, time = on_gpu(Path(ptx.name), groups, numbers)
        shares.append(differing(found, on_cpu(hlslc, kernel, groups, numbers)))
        print(f"{kernel.stem:16}{time:8.3f} ms  {shares[-1]:.4%} of values differ")
    return 0 if shares and all(share <= MOST_DIFFERING for share in shares) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
