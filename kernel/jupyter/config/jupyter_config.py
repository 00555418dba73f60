"""Settings shared by JupyterLab and nbconvert."""

from coarsesbm_export import export_config
from traitlets.config import Config

c: Config = get_config()  # noqa: F821 (Jupyter provides it)
c.merge(export_config())

c.LabApp.default_url = "/lab/tree/index.ipynb"
c.MappingKernelManager.default_kernel_name = "coarsesbm"
c.KernelSpecManager.allowed_kernelspecs = {"coarsesbm"}
# With the default list, which ignores the first reply, a ready kernel shows as "Unknown".
c.MappingKernelManager.untracked_message_types = ["comm_info_request"]

# JupyterLab asks nothing of the network.
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
c.LabApp.extension_manager = "readonly"
c.LanguageServerManager.autodetect = False  # the kernel runs gopls itself

# Two executions give the same file.
c.ExecutePreprocessor.record_timing = False
c.NotebookExporter.preprocessors = ["nbconvert.preprocessors.CoalesceStreamsPreprocessor"]

# The export menu leaves out the formats that need pandoc, TeX or a second browser.
for exporter in ("ASCIIDoc", "Latex", "PDF", "QtPDF", "QtPNG", "RST", "Slides", "WebPDF"):
    c[f"{exporter}Exporter"].enabled = False
