"""A project is a folder with `dags/`, `include/` and `airflow_settings.yaml`."""

import shutil
from pathlib import Path

from netgent.errors import InputError

SETTINGS_FILE = "airflow_settings.yaml"
_PARTS = ("dags", "include", SETTINGS_FILE)


def example_project() -> Path:
    """The one that the wheel carries, or the checkout itself."""
    package = Path(__file__).parents[1]
    return package / "project" if (package / "project").is_dir() else package.parents[1]


def copy_example_project(folder: Path) -> None:
    if taken := [part for part in _PARTS if (folder / part).exists()]:
        raise InputError(f"{folder / taken[0]} already exists. Choose an empty folder.")
    source = example_project()
    try:
        for part in _PARTS[:-1]:
            shutil.copytree(source / part, folder / part, ignore=shutil.ignore_patterns("__py*"))
        shutil.copyfile(source / SETTINGS_FILE, folder / SETTINGS_FILE)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error}. Choose another folder.") from None
