"""Values from a toolchain's settings, which may have any shape."""

from pathlib import Path
from typing import Any

import yaml

from bbi_filter.errors import InputError
from bbi_filter.formats.markdown.projects import Load


def read_yaml(path: Path, load: Load) -> dict[str, Any]:
    # The base loader leaves all as text, so that R's `!expr` tags and `lang: no` do no harm.
    try:
        return table(yaml.load(load(path), yaml.BaseLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or error
        raise InputError(f"not valid YAML: {problem}", path, mark.line + 1 if mark else 0) from None


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
