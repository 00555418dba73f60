"""Turns executed notebooks into HTML that needs no network and no kernel."""

from pathlib import Path

from traitlets.config import Config

ROOT = Path(__file__).resolve().parents[4]
SCRIPTS = ROOT / ".tools" / "static"


def export_config() -> Config:
    """The settings behind `make share`, `make site` and JupyterLab's export menu."""
    config = Config()
    config.HTMLExporter.template_name = "offline"
    config.HTMLExporter.extra_template_paths = [str(SCRIPTS)]
    config.HTMLExporter.embed_images = True
    config.HTMLExporter.anchor_link_text = "#"
    config.HTMLExporter.filters = {"without_scripts": "coarsesbm_export.sanitise.without_scripts"}
    config.HTMLExporter.preprocessors = [
        "coarsesbm_export.privacy.Anonymise",
        "coarsesbm_export.page.Describe",
    ]
    return config
