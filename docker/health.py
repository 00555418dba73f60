"""The image's health check: fails unless Jupyter answers. /api needs no token."""

import os
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

port = urlsplit(os.environ.get("JUPYTERHUB_SERVICE_URL", "")).port or os.environ.get("JUPYTER_PORT", 8888)
prefix = os.environ.get("JUPYTERHUB_SERVICE_PREFIX", "/")
build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}{prefix}api", timeout=4).close()
