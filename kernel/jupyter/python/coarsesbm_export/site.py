"""python -m coarsesbm_export.site NOTEBOOKS OUT builds the course as a static site."""

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbconvert import HTMLExporter

from . import SCRIPTS, export_config
from .page import title


@dataclass(frozen=True)
class Lesson:
    notebook: Path
    title: str

    @property
    def href(self) -> str:
        return self.notebook.with_suffix(".html").name


def read_lessons(folder: Path) -> list[Lesson]:
    """The notebooks of folder in reading order: the index, then by name."""
    notebooks = sorted(folder.glob("*.ipynb"), key=lambda path: (path.stem != "index", path.name))
    return [Lesson(path, title(nbformat.read(path, as_version=4)) or path.stem) for path in notebooks]


def build(folder: Path, out: Path) -> None:
    lessons = read_lessons(folder)
    exporter = HTMLExporter(config=export_config())
    shutil.copytree(SCRIPTS, out, dirs_exist_ok=True)
    for position, lesson in enumerate(lessons):
        site = {"lessons": lessons, "position": position}
        html, _ = exporter.from_filename(str(lesson.notebook), resources={"site": site})
        (out / lesson.href).write_bytes(html.encode())
    print(f"Wrote {len(lessons)} pages: open {out / 'index.html'}")


if __name__ == "__main__":
    build(Path(sys.argv[1]), Path(sys.argv[2]))
