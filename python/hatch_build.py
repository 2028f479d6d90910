"""Builds the command and the C library with Cargo, and puts them in the wheel.

docs/python.md describes the variables CLKIT_CARGO and CLKIT_WHEEL_PLATFORM.
"""

import json
import os
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CargoHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise SystemExit("error: clkit has no editable install; leave out `-e`")
        # They are built apart, because on Windows both write `clkit.pdb`.
        command = self.build("clkit-cli", {"clkit", "clkit.exe"})
        library = self.build("clkit-c", {"libclkit.so", "libclkit.dylib", "clkit.dll"})
        build_data["shared_scripts"][str(command)] = command.name
        build_data["force_include"][str(library)] = f"clkit/{library.name}"

        # ctypes makes one wheel fit every version of Python.
        platform = os.environ.get("CLKIT_WHEEL_PLATFORM") or sysconfig.get_platform()
        build_data["tag"] = "py3-none-" + platform.replace("-", "_").replace(".", "_")
        build_data["pure_python"] = False

    def build(self, package: str, names: set[str]) -> Path:
        """Builds `package`, and returns its file that has one of `names`."""
        cargo = shlex.split(os.environ.get("CLKIT_CARGO") or "cargo build --release --locked")
        if not shutil.which(cargo[0]):
            raise SystemExit(f"error: building clkit needs Rust, but `{cargo[0]}` was not found")
        cargo += ["--package", package, "--message-format", "json-render-diagnostics"]
        output = subprocess.run(cargo, cwd=self.root, stdout=subprocess.PIPE, check=True).stdout
        files = [it for line in output.splitlines() for it in json.loads(line).get("filenames", ())]
        [wanted] = [path for path in map(Path, files) if path.name in names]
        return wanted
