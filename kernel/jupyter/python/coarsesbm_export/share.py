"""python -m coarsesbm_export.share NOTEBOOK writes one HTML file beside NOTEBOOK."""

import sys
from pathlib import Path

import nbformat
from nbconvert import HTMLExporter

from . import export_config

OUR_MARK = b'content="coarsesbm export"'
MAIL_LIMIT = 5_000_000


def share(notebook: Path) -> None:
    page = notebook.with_suffix(".html")
    if not notebook.is_file():
        sys.exit(f"There is no notebook {notebook}: give its path from the top of the checkout, or its full path.")
    if page.exists() and OUR_MARK not in page.read_bytes():
        sys.exit(f"{page} exists and is not an export: move it, or rename the notebook.")
    try:
        html, _ = HTMLExporter(config=export_config()).from_filename(str(notebook))
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        sys.exit(f"{notebook} is not a Jupyter notebook: {error}")
    size = page.write_bytes(html.encode())
    print(f"Wrote {page} ({size / 1e6:.1f} MB)")
    if size > MAIL_LIMIT:
        print("It is over 5 MB: clear the notebook's largest outputs to shrink it.", file=sys.stderr)


if __name__ == "__main__":
    share(Path(sys.argv[1]))
