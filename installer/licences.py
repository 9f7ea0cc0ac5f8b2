"""The licences of everything that a frozen app holds, as one text."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from installer.contents import Entry, from_linux
from installer.editions import INSTALLER

_TEXTS = INSTALLER / "licences"
_NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_CODE = (".py", ".pyc", ".pyi", ".so", ".pyd", ".h", ".json")


def notices(entries: list[Entry]) -> str:
    sections = [
        (f"Python {platform.python_version()}", _python_terms()),
        *map(_section, _distributions(entries)),
        *_system_sections(entries),
        *(
            (f"Standard text: {name}", _read(_TEXTS / f"{name}.txt"))
            for name in ("MIT", "Apache-2.0", "LGPL-3.0", "GPL-3.0")
        ),
    ]
    rule = "=" * 100
    return _read(_TEXTS / "preface.txt") + "".join(
        f"\n\n{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in sections
    )


def _distributions(entries: list[Entry]) -> list[metadata.Distribution]:
    """Those with a file in the app."""
    sources = {Path(source) for _, source, _ in entries}
    held = {
        (each.name.lower(), each.version): each
        for each in metadata.distributions()
        if any(Path(file.locate()) in sources for file in each.files or ())
    }
    return [held[name] for name in sorted(held)]


def _section(distribution: metadata.Distribution) -> tuple[str, str]:
    about = distribution.metadata
    keys = ("License-Expression", "License", "Author", "Author-email", "Home-page", "Project-URL")
    lines = [f"{key}: {value}" for key in keys for value in about.get_all(key, ())]
    lines += [each for each in about.get_all("Classifier", ()) if each.startswith("License")]
    texts = dict.fromkeys(
        _read(Path(file.locate()))
        for file in distribution.files or ()
        if _NOTICE.search(file.as_posix()) and file.suffix not in _CODE
    )
    terms = texts or ["The standard text of this licence is at the end of this file."]
    # Terms for data, such as wordfreq's word lists, may stand only in the description.
    lines += re.findall(
        r"(?ms)^## Licen[cs]e$.*?(?=^## |\Z)", about.get_all("Description", [""])[0]
    )
    return f"{distribution.name} {distribution.version}", "\n\n".join(["\n".join(lines), *terms])


def _python_terms() -> str:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return _read(next(file for place in places for file in place.glob("LICENSE*")))


def _system_sections(entries: list[Entry]) -> Iterator[tuple[str, str]]:
    """The libraries taken from the Linux that builds, with their packages' own notices."""
    for name, source, kind in sorted(entries):
        if kind != "BINARY" or not from_linux(source):
            continue
        if shutil.which("dpkg-query"):
            package = _output("dpkg-query", "--search", f"*/{name}").partition(":")[0]
            files = [f"/usr/share/doc/{package}/copyright"]
        else:
            files = _output("rpm", "--query", "--licensefiles", "--file", source).splitlines()
        yield name, "\n\n".join(_read(Path(file)) for file in files if Path(file).is_file())


def _output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
