"""The pivotry command, which is a program of its own inside the package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from ._loader import cublas_path, native, openblas_path


def main() -> NoReturn:
    folders = [str(path.parent) for path in (openblas_path(), cublas_path()) if path]
    if outer := os.environ.get("LD_LIBRARY_PATH"):
        folders.append(outer)
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    environment = {**os.environ, "LD_LIBRARY_PATH": os.pathsep.join(folders)}
    os.execve(Path(native.__file__).with_name("pivotry"), ["pivotry", *sys.argv[1:]], environment)


if __name__ == "__main__":
    main()
