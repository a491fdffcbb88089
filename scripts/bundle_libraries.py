"""Gives an installed tree the libraries of a conda prefix that it needs, wherever it is moved.

Under lib/ridgepoint, linked/ has what our files link. The collector takes those into other people's
programs, so their names and symbols get a prefix, and can neither replace nor be replaced by that
program's own. loaded/ has what is loaded at first use; the collector does not look there.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GLIBC = re.compile(r"(libc|libm|libdl|librt|libpthread|ld-linux[\w-]*)\.so\.\d+")
# The machine's own comes first, since conda-forge's reads no terminal descriptions but its own.
NCURSES = "libncursesw.so.6"


def private(name: str) -> str:
    return name.replace("lib", "libridgepoint-", 1)


class Bundle:
    def __init__(self, tree: Path, prefix: Path, tools: str) -> None:
        self.tree, self.prefix, self.tools = tree, prefix, tools
        self.linked = tree / "lib/ridgepoint/linked"
        self.loaded = tree / "lib/ridgepoint/loaded"

    def ask(self, tool: str, *args: str | Path) -> str:
        return subprocess.check_output([f"{self.tools}-{tool}", *args], text=True)

    def patch(self, file: Path, *args: str | Path) -> None:
        subprocess.run([self.prefix / "bin/patchelf", *args, file], check=True)

    def binaries(self) -> list[Path]:
        files = (p for p in sorted(self.tree.rglob("*")) if p.is_file() and not p.is_symlink())
        return [file for file in files if file.read_bytes().startswith(b"\x7fELF")]

    def needs(self, file: Path) -> set[str]:
        names = re.findall(r"Shared library: \[(.*)\]", self.ask("readelf", "-d", file))
        return {name for name in names if not GLIBC.fullmatch(name)}

    def with_needs(self, names: set[str]) -> set[str]:
        more = names.union(*(self.needs(self.prefix / "lib" / name) for name in names))
        return names if more == names else self.with_needs(more)

    def copy(self, source: str | Path, to: str | Path) -> None:
        """conda wrote the prefix into some strings. They keep their size, and name /usr."""

        def moved(string: re.Match[bytes]) -> bytes:
            return string[0].replace(bytes(self.prefix), b"/usr").ljust(len(string[0]), b"\0")

        pattern = re.escape(bytes(self.prefix)) + b"[^\0]*"
        Path(to).write_bytes(re.sub(pattern, moved, Path(source).read_bytes()))

    def add_library(self, name: str, to: Path) -> None:
        to.parent.mkdir(exist_ok=True)
        self.copy(self.prefix / "lib" / name, to)
        self.ask("strip", "--strip-unneeded", to)
        if to.name != name:
            self.patch(to, "--set-soname", to.name)

    def symbol_renames(self) -> str:
        listing = self.ask("nm", "-D", "--defined-only", *self.linked.iterdir())
        symbols = set(re.findall(r"(?m)^\w+ [B-Zi] (\w+)", listing))
        return "".join(f"{symbol} ridgepoint_{symbol}\n" for symbol in sorted(symbols))

    def add_libraries(self) -> set[str]:
        """Gives their names in the prefix."""
        table = (ROOT / "packaging/first-use.txt").read_text()
        linked = self.with_needs(set().union(*map(self.needs, self.binaries())))
        loaded = self.with_needs(set(re.findall(r"(?m)^lib\S+", table))) - linked
        renamed = linked | self.with_needs({NCURSES})
        for name in linked | loaded:
            folder = self.linked if name in linked else self.loaded
            self.add_library(name, folder / (private(name) if name in renamed else name))
        terminfo = self.prefix / "share/terminfo"
        shutil.copytree(terminfo, self.loaded / "terminfo", symlinks=True, copy_function=self.copy)
        with tempfile.NamedTemporaryFile("w") as renames:
            print(self.symbol_renames(), end="", file=renames, flush=True)
            for file in self.binaries():
                self.relink(file, self.needs(file) & renamed, renames.name)
        return linked | loaded

    def relink(self, file: Path, renamed: set[str], renames: str) -> None:
        for name in sorted(renamed):
            self.patch(file, "--replace-needed", name, private(name))
        if renamed or file.parent == self.linked:
            self.patch(file, "--rename-dynamic-symbols", renames)
        is_guest = file.parent == self.linked or "collector" in file.name
        folders = [self.linked] if is_guest else [self.linked, self.loaded]
        path = ":".join(f"$ORIGIN/{os.path.relpath(folder, file.parent)}" for folder in folders)
        self.patch(file, "--force-rpath", "--set-rpath", path)  # Ahead of LD_LIBRARY_PATH.

    def add_licences(self, names: set[str]) -> None:
        folder = self.tree / "share/doc/ridgepoint/libraries"
        records = [json.loads(p.read_text()) for p in sorted(self.prefix.glob("conda-meta/*.json"))]
        texts = {r["name"]: Path(r["extracted_package_dir"], "info/licenses") for r in records}
        gpl = next(path for name, path in texts.items() if name.startswith("binutils_impl"))
        lines = [
            "The libraries under lib/ridgepoint are these packages of conda-forge, whose recipes",
            "name their sources. They are stripped, and some files, symbols and paths renamed.\n",
        ]
        folder.mkdir()
        for record in (r for r in records if {f"lib/{name}" for name in names} & set(r["files"])):
            name, licence = record["name"], record["license"]
            lines.append(f"{name} {record['version']} {record['build']}: {licence}")
            if "GCC-exception" in licence:
                shutil.copytree(self.prefix / "share/licenses/libstdc++", folder / name)
            elif licence != "blessing":  # SQLite is in the public domain.
                shutil.copytree(texts[name], folder / name)
            if "GPL-3" in licence:  # The exception and the LGPL only add to it.
                shutil.copy(gpl / "COPYING3", folder / name)
        (folder / "README").write_text("\n".join(lines) + "\n")

    def faults(self, glibc: str) -> list[str]:
        def number(version: str) -> list[int]:
            return [int(part) for part in version.split(".")]

        files = (p for p in self.tree.rglob("*") if p.is_file())
        faults = [f"{p} holds the path {ROOT}" for p in files if bytes(ROOT) in p.read_bytes()]
        for file in self.binaries():
            versions = set(re.findall(r"Name: GLIBC_([\d.]+)", self.ask("readelf", "-V", file)))
            faults += [f"{file} needs glibc {v}" for v in versions if number(v) > number(glibc)]
        return faults


def main(tree: str, prefix: str, tools: str, glibc: str) -> str | None:
    """`tools` starts the names of binutils' programs; `glibc` is the newest that may be needed."""
    bundle = Bundle(Path(tree), Path(prefix), tools)
    bundle.add_licences(bundle.add_libraries())
    return "\n".join(bundle.faults(glibc)) or None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
