"""Compiles the referee as the package is installed. Where that fails, the install goes on."""

import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent
compiled = SimpleNamespace(**runpy.run_path(str(ROOT / "grader" / "compiled.py")))


class CompileReferee(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not compiled.is_wanted():
            return
        binaries = compiled.binaries().values()
        if not all(map(Path.exists, binaries)):
            done = subprocess.run([sys.executable, __file__], cwd=ROOT)
            if done.returncode:
                self.app.display_warning("The referee was not compiled, so games will be slower.")
                return
        if version != "editable":
            build_data.update(pure_python=False, infer_tag=True)
            build_data["force_include"] |= {str(p): str(p.relative_to(ROOT)) for p in binaries}


def build(scratch: Path) -> None:
    from Cython.Build import cythonize
    from setuptools import Distribution, Extension

    # More optimizing takes twice as long to build, and gains nothing that we could measure.
    flags = [] if sys.platform == "win32" else ["-O1", "-g0"]
    extensions = [
        Extension(name, [str(compiled.source(name).relative_to(ROOT))], extra_compile_args=flags)
        for name in compiled.MODULES
    ]
    translated = cythonize(
        extensions, build_dir=str(scratch), compiler_directives=compiled.DIRECTIVES, quiet=True
    )
    command = Distribution({"ext_modules": translated}).get_command_obj("build_ext")
    command.build_lib = command.build_temp = str(scratch)
    command.parallel = os.cpu_count()
    command.ensure_finalized()
    command.run()
    shutil.rmtree(compiled.FOLDER, ignore_errors=True)
    for name, path in compiled.binaries().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(command.get_ext_fullpath(name), draft := path.with_suffix(".part"))
        draft.replace(path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder))
