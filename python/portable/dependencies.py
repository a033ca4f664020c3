"""Gives scikit-build-core the package's dependencies, which differ in the portable wheel."""

import os
from collections.abc import Mapping


def dynamic_metadata(settings: Mapping[str, list[str]], _project: object) -> dict[str, list[str]]:
    kind = "portable" if os.environ.get("PIVOTRY_PORTABLE") == "1" else "local"
    return {"dependencies": [*settings["always"], *settings[kind]]}
