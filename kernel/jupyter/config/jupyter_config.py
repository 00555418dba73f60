"""Settings shared by JupyterLab and nbconvert."""

from pathlib import Path

from traitlets.config import Config

c: Config = get_config()  # noqa: F821 (Jupyter provides it)
STATIC = Path(__file__).resolve().parents[3] / ".tools" / "static"

# Charts load echarts from the server itself.
c.ServerApp.extra_static_paths = [str(STATIC)]
c.MappingKernelManager.default_kernel_name = "coarsesbm"
c.KernelSpecManager.allowed_kernelspecs = {"coarsesbm"}

# JupyterLab asks nothing of the network.
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
c.LabApp.extension_manager = "readonly"

# Two executions give the same file.
c.ExecutePreprocessor.record_timing = False
c.NotebookExporter.preprocessors = ["nbconvert.preprocessors.CoalesceStreamsPreprocessor"]
