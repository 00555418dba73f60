"""Adds the kernel to the user's Jupyter data folder, which each of their Jupyters reads."""

import json
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager

SPEC = Path(__file__).resolve().parents[1] / "kernels" / "coarsesbm"


def install() -> None:
    installed = Path(KernelSpecManager().install_kernel_spec(str(SPEC), user=True))
    # The launcher finds the checkout from its own place, so the copy calls the original.
    description = json.loads((SPEC / "kernel.json").read_text())
    description["argv"] = [word.replace("{resource_dir}", str(SPEC)) for word in description["argv"]]
    (installed / "kernel.json").write_text(json.dumps(description, indent=2))
    print(f"Installed {description['display_name']} in {installed}")
    print("To remove it: jupyter kernelspec remove coarsesbm")


if __name__ == "__main__":
    install()
