"""Where the scripts find the program and real code. The environment may name other places."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CORPUS = Path(os.environ.get("CATSCAN_CORPUS", ROOT / "corpus")).absolute()
CATSCAN = os.environ.get("CATSCAN", str(ROOT / "build" / "bin" / "catscan"))


def debian_package(name: str) -> Path:
    """The folder of a source package, built, with its compile_commands.json."""
    subprocess.run([ROOT / "scripts" / "corpus", name], check=True)
    return CORPUS / name


def npm_package(name: str) -> Path:
    """The folder of NAME@VERSION, unpacked. None of its code is run."""
    folder = CORPUS / name.lstrip("@").replace("/", "-").replace("@", "-")
    if not (folder / ".unpacked").exists():
        folder.mkdir(parents=True, exist_ok=True)
        fetch = ["npm", "pack", "--loglevel=error", name]
        archive = subprocess.check_output(fetch, cwd=folder, text=True).strip()
        unpack = ["tar", "xf", archive, "--strip-components=1"]
        subprocess.run(unpack, cwd=folder, check=True)
        (folder / archive).unlink()
        (folder / ".unpacked").touch()
    return folder
