#!/usr/bin/env python3
"""Put other people's code through the plugin, and report each compile that crashes, hangs or fails only with it."""

import argparse
import json
import re
import shlex
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

# Nearly all code allocates, so these rules make the plugin search nearly all of it.
RULES = """
property block(p) {
  event make: p = malloc(_) | p = "operator new"(_);
  event drop: free(p) | "operator delete"(p, ...);
  all (make drop)?;
}
"""
MODULE = """module;
#include <cstdio>
#include <mutex>
export module shop;
export inline std::mutex till;
export template <class Action> void locked(Action action) { std::lock_guard guard(till); action(); }
export inline void finish(std::FILE *file) { std::fclose(file); }
"""
IMPORTER = """#include <cstdio>
import shop;
void twice() { locked([] { locked([] {}); }); }
void once() { if (std::FILE *file = std::fopen("a", "r")) finish(file); }
"""
GOOGLETEST = Path("/usr/src/googletest")
SECONDS = 600
Command = list[str]


def library_headers(compiler: Command, folder: Path) -> Iterator[Command]:
    listed = subprocess.run([*compiler, "-M", "-xc++", "-include", "any", "/dev/null"], capture_output=True, text=True)
    library = Path(re.findall(r"(\S+)/any\b", listed.stdout)[0])
    for header in sorted(library.iterdir()):
        if header.is_file():
            yield [*compiler, "-fsyntax-only", "-xc++", "-include", header.name, "/dev/null"]
    # Without line markers the library is no system code, and its functions become roots.
    whole = str(folder / "library.cpp")
    subprocess.run([*compiler, "-E", "-P", "-xc++", "-include", "bits/stdc++.h", "/dev/null", "-o", whole], check=True)
    yield [*compiler, "-fsyntax-only", whole]


def googletest(compiler: Command, _folder: Path) -> Iterator[Command]:
    parts = sorted(GOOGLETEST.glob("google*"))
    includes = [f"-I{path}" for part in parts for path in (part, part / "include")]
    for source in [*GOOGLETEST.glob("*/src/*-all.cc"), *GOOGLETEST.glob("*/samples/sample6_unittest.cc")]:
        yield [*compiler, "-fsyntax-only", *includes, str(source)]


def precompiled(compiler: Command, folder: Path) -> Iterator[Command]:
    (folder / "all.h").write_text("#include <bits/stdc++.h>\n" + MODULE.split("shop;")[1].replace("export ", ""))
    (folder / "user.cpp").write_text(IMPORTER.replace("import shop;", ""))
    yield [*compiler, "-xc++-header", f"{folder}/all.h", "-o", f"{folder}/all.pch"]
    yield [*compiler, "-fsyntax-only", "-include-pch", f"{folder}/all.pch", f"{folder}/user.cpp"]


def modules(compiler: Command, folder: Path) -> Iterator[Command]:
    (folder / "shop.cppm").write_text(MODULE)
    (folder / "importer.cpp").write_text(IMPORTER)
    yield [*compiler, "--precompile", f"{folder}/shop.cppm", "-o", f"{folder}/shop.pcm"]
    yield [*compiler, "-c", f"{folder}/shop.pcm", "-o", f"{folder}/shop.o"]
    yield [*compiler, "-fsyntax-only", f"-fmodule-file=shop={folder}/shop.pcm", f"{folder}/importer.cpp"]
    yield [*compiler, "-fsyntax-only", "-stdlib=libc++", "-fmodules", f"-fmodules-cache-path={folder}", "-xc++",
           "-include", "mutex", "-include", "fstream", "/dev/null"]  # fmt: skip


def own_sources(build: Path) -> Iterator[Command]:
    """Those that the build has compiled, so that their precompiled headers exist."""
    for entry in json.loads((build / "compile_commands.json").read_text()):
        command = shlex.split(entry["command"])
        if (build / command[command.index("-o") + 1]).exists() and "cmake_pch" not in entry["file"]:
            yield [*command[: command.index("-o")], "-w", "-fsyntax-only", entry["file"]]


def run(command: Command, build: Path, folder: Path) -> Counter[str]:
    report = folder / "results.json"
    report.unlink(missing_ok=True)
    options = [f"-fplugin-arg-pathverify-{option}" for option in (f"rules={folder}/rules.pv", f"json={report}")]
    plugin = [f"-fplugin={build}/lib/libpathverify.so", *options]
    done = subprocess.run(["timeout", str(SECONDS), *command, *plugin], capture_output=True, text=True)
    if done.returncode == 0:
        results = json.loads(report.read_text())["results"] if report.exists() else []
        return Counter(["compiles", *(result["verdict"] for result in results)])
    if subprocess.run(command, capture_output=True).returncode:
        return Counter(["fail without the plugin"])
    print(f"status {done.returncode}: {shlex.join(command)}\n{done.stderr[-2000:]}", flush=True)
    return Counter(["FAULTS"])


def main() -> int:
    groups = {group.__name__: group for group in (library_headers, googletest, precompiled, modules)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--group", choices=[*groups, "own_sources"], action="append")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--clang", default="clang-22")
    options = parser.parse_args()
    build = options.build.resolve()
    compiler = [options.clang, "--driver-mode=g++", "-std=c++20", "-Wno-everything"]
    faults = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "rules.pv").write_text(RULES)
        for group in options.group or [*groups, "own_sources"]:
            commands = groups[group](compiler, folder) if group in groups else own_sources(build)
            tally = sum((run(command, build, folder) for command in commands), Counter[str]())
            print(f"{group}: " + ", ".join(f"{count} {kind}" for kind, count in sorted(tally.items())), flush=True)
            faults += tally["FAULTS"] + (not tally["compiles"])
    return 1 if faults else 0


if __name__ == "__main__":
    raise SystemExit(main())
