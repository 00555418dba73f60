"""Gathers what the page says about a notebook: its title, and the version and seeds that made it."""

import re
import subprocess
from functools import cache

from nbconvert.exporters import ResourcesDict
from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode

from . import ROOT

HEADING = re.compile(r"^# +(.+)", re.MULTILINE)
NOTEBOOK_LINK = re.compile(r"(\]\([^:)\s]+)\.ipynb(?=[)#])")
# `const seed = 1`, `Seed: 7`, `var seed uint64 = 2`, `rand.NewPCG(1, 2)`.
SEED = re.compile(r"\b\w*[Ss]eed\w*(?: \w+)? *(?::=|=|:) *(?:u?int\d*\(\d+\)|\d+)|\b(?:NewPCG|NewSource)\([\d, ]+\)")


class Describe(Preprocessor):
    """Fills resources["page"], and points links between notebooks at their exports."""

    def preprocess(self, nb: NotebookNode, resources: ResourcesDict) -> tuple[NotebookNode, ResourcesDict]:
        for cell in nb.cells:
            if cell.cell_type == "markdown":
                cell.source = NOTEBOOK_LINK.sub(r"\1.html", cell.source)
        resources["page"] = {
            "title": title(nb) or resources["metadata"]["name"],
            "version": version(),
            "go": nb.metadata.get("language_info", {}).get("version", ""),
            "seeds": seeds(nb),
        }
        return nb, resources


def title(nb: NotebookNode) -> str:
    """The first top-level heading, or ""."""
    heading = HEADING.search("\n".join(cell.source for cell in nb.cells if cell.cell_type == "markdown"))
    return heading[1].strip() if heading else ""


def seeds(nb: NotebookNode) -> list[str]:
    """Each distinct piece of code that sets a seed, in order."""
    code = "\n".join(cell.source for cell in nb.cells if cell.cell_type == "code")
    return list(dict.fromkeys(" ".join(found.split()) for found in SEED.findall(code)))


@cache
def version() -> str:
    return subprocess.check_output([ROOT / ".tools" / "bin" / "coarsesbm", "--version"], text=True).strip()
