"""Configures LLVM's lit. HLSLC names the compiler; the default is Cargo's debug build."""

import os
import shutil
from pathlib import Path
from typing import Any

import lit.formats  # type: ignore[import-not-found]

# lit runs this file with these two among its globals.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

tests = Path(__file__).resolve().parent
default = tests.parent / "target" / "debug" / "hlslc"
compiler = Path(lit_config.params.get("hlslc") or os.environ.get("HLSLC") or default).resolve()
if not compiler.is_file():
    lit_config.fatal(f"there is no compiler at {compiler}; build it, or set HLSLC")

llvm = Path(os.environ.get("LLVM_SYS_221_PREFIX", "/usr/lib/llvm-22"))
path = os.pathsep.join([str(llvm / "bin"), os.environ["PATH"]])

config.name = "hlslc"
config.test_format = lit.formats.ShTest()
config.suffixes = [".hlsl"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(compiler.parent / "lit")
config.environment["PATH"] = path
config.substitutions.append(("%hlslc", str(compiler)))
tools = ("spirv-val", "dxv", "glslangValidator")
config.available_features |= {tool for tool in tools if shutil.which(tool, path=path)}
