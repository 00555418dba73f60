"""Removes tokens, the user's name and absolute paths from a notebook."""

import getpass
import os
import re
from pathlib import Path

from jupyter_server.serverapp import list_running_servers
from nbconvert.exporters import ResourcesDict
from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode

from . import ROOT

URL_TOKEN = re.compile(r"(?<=[?&;]token=)[\w-]+")
EMBEDDED_FILE = re.compile(r"(;base64,[\w+/=]+)")
# A path may follow a space, a quote, a bracket, a colour code or `file://`, but not a word or `<`.
PATH = re.compile(r"(?:(?<![\w/.~<})\]*…-])|(?<=file://)|(?<=\dm))/([\w.-]+)((?:/[\w.@+-]+)+)")
HOME_PARENTS = {"home", "Users"}


class Anonymise(Preprocessor):
    """Rewrites the text of every cell and output. Pictures are left alone."""

    def preprocess(self, nb: NotebookNode, resources: ResourcesDict) -> tuple[NotebookNode, ResourcesDict]:
        secrets = Secrets(Path(resources["metadata"].get("path", "")).absolute())
        for cell in nb.cells:
            cell.source = secrets.remove(cell.source)
            for output in cell.get("outputs", []):
                anonymise_output(output, secrets)
        return nb, resources


class Secrets:
    """What identifies this machine and its user, for a notebook kept in `folder`."""

    def __init__(self, folder: Path) -> None:
        tokens = [server["token"] for server in list_running_servers()]
        tokens += [os.environ.get(name, "") for name in ("JUPYTER_TOKEN", "JUPYTERHUB_API_TOKEN")]
        self.tokens = [token for token in tokens if token]
        self.top_folders = set(os.listdir("/")) | HOME_PARENTS
        self.user = user_name()
        # These may hold spaces, which PATH cannot follow. The deepest comes first.
        short_forms = {Path.home(): "~", ROOT: "…", folder: "."}
        self.folders = [
            (re.compile(rf"(?<![\w.]){re.escape(str(path))}(?![\w-])"), short_forms[path])
            for path in sorted(short_forms, key=lambda path: -len(path.parts))
            if path.name
        ]

    def remove(self, text: str) -> str:
        """Returns text without tokens and absolute paths."""
        parts = EMBEDDED_FILE.split(text)
        parts[::2] = map(self._remove_from_words, parts[::2])
        return "".join(parts)

    def remove_with_user(self, text: str) -> str:
        """Also removes the user's name. It may be a common word, so this is for printed text only."""
        text = self.remove(text)
        return re.sub(rf"\b{re.escape(self.user)}\b", "[user]", text) if self.user else text

    def _remove_from_words(self, text: str) -> str:
        for token in self.tokens:
            text = text.replace(token, "[token]")
        for pattern, short_form in self.folders:
            text = pattern.sub(short_form, text)
        return PATH.sub(self._shorten, URL_TOKEN.sub("[token]", text))

    def _shorten(self, path: re.Match[str]) -> str:
        top, below = path[1], path[2].split("/")[1:]
        if top not in self.top_folders:
            return path[0]
        if top in HOME_PARENTS:
            return "/".join(["~", *below[1:]])
        return "…" if below[-1] == self.user else f"…/{below[-1]}"


def user_name() -> str:
    """The login name, or "" when it identifies nobody."""
    try:
        name = os.environ.get("JUPYTERHUB_USER") or getpass.getuser()
    except OSError:  # a container's arbitrary UID has no name
        return ""
    return "" if name == "root" else name


def anonymise_output(output: NotebookNode, secrets: Secrets) -> None:
    if output.output_type == "stream":
        output.text = secrets.remove_with_user(output.text)
    elif output.output_type == "error":
        output.evalue = secrets.remove_with_user(output.evalue)
        output.traceback = [secrets.remove_with_user(line) for line in output.traceback]
    else:
        for kind, content in output.data.items():
            if kind == "text/plain":
                output.data[kind] = secrets.remove_with_user(content)
            elif kind.startswith("text/") or kind == "image/svg+xml":
                output.data[kind] = secrets.remove(content)
