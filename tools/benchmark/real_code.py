#!/usr/bin/env python3
"""Unpack real C and C++ projects from Debian 12's source packages, ready to analyse.

Each lands in OUT/NAME with a compile_commands.json and, where it needs one, a
.pathverify. Keep OUT outside the repository: none of this code is ever committed.
Needs apt with a Debian source list, dpkg-dev, and root for the few header packages.
"""

import argparse
import json
import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Project:
    package: str
    files: str  # globs, separated by spaces
    flags: str = ""
    skip: str = "^$"  # file names to leave out
    prepare: str = ""
    needs: str = ""
    rules: str = ""
    is_binary: bool = False  # a binary package that installs the source as an archive


SQLITE_RULES = """\
property sqlite_mutex(m) "SQLite's recursive mutexes are left as often as entered" {
  event enter: sqlite3_mutex_enter(m) | sqlite3_mutex_try(m) when result == 0;
  event leave: sqlite3_mutex_leave(m);
  balanced enter/leave;
}
"""
LINUX_FLAGS = (
    "-nostdinc -Iarch/x86/include -Iarch/x86/include/generated -Iinclude -Iarch/x86/include/uapi"
    " -Iarch/x86/include/generated/uapi -Iinclude/uapi -Iinclude/generated/uapi -include include/linux/kconfig.h"
    ' -include include/linux/compiler_types.h -D__KERNEL__ -DKBUILD_MODNAME="m" -DKBUILD_BASENAME="m"'
    ' -DKBUILD_MODFILE="m" -std=gnu11 -O2 -fshort-wchar -fno-strict-aliasing -fno-PIE -mcmodel=kernel -Wno-everything'
)
PROJECTS = {
    "memcached": Project(
        "memcached", "*.c", "-DHAVE_CONFIG_H -I.", needs="libevent-dev", prepare="./configure",
        skip=r"proxy|_priv|^(tls|sasl_defs|testapp|sizes|timedrun)\.",
    ),
    "redis": Project(
        "redis", "src/*.c", "-Ideps/hiredis -Ideps/linenoise -Ideps/lua/src -Ideps/hdr_histogram",
        skip="^ae_", prepare="cd src && sh mkreleasehdr.sh",
    ),
    "libuv": Project(
        "libuv1", "src/*.c src/unix/*.c", "-D_GNU_SOURCE -Iinclude -Isrc",
        skip=r"aix|bsd|cygwin|darwin|fsevents|haiku|hurd|ibmi|kqueue|^no-|os390|posix-|qnx|sunos|sysinfo-|getentropy",
    ),
    "sqlite": Project(
        "sqlite3", "sqlite3.c shell.c", "-I.", needs="tcl", rules=SQLITE_RULES,
        prepare="./configure --disable-tcl && make sqlite3.c shell.c",
    ),
    "leveldb": Project(
        "leveldb", "db/*.cc table/*.cc util/*.cc", "-std=c++17 -DLEVELDB_PLATFORM_POSIX -I. -Iinclude",
        skip="test|windows",
    ),
    "imgui": Project("imgui", "imgui*.cpp", "-isystem /usr/include/stb", needs="libstb-dev", rules="use imgui;\n"),
    "r": Project(
        "r-base", "src/library/stats/src/*.c src/library/methods/src/*.c src/library/grid/src/*.c",
        "-DHAVE_CONFIG_H -Isrc/include", rules="use r;\n",
        needs="gfortran libbz2-dev liblzma-dev libpcre2-dev libcurl4-openssl-dev zlib1g-dev",
        prepare="./configure --without-x --without-readline --without-recommended-packages --disable-java"
        " && make -C src/include",
        skip="^(Trunmed|Srunmed)",
    ),
    "linux": Project(
        "linux-source-6.1", "fs/ext4/[b-m]*.c fs/[d-p]*.c ipc/*.c kernel/workqueue.c kernel/signal.c net/unix/af_unix.c"
        " net/core/dev.c drivers/tty/tty_io.c drivers/usb/core/hub.c sound/core/timer.c mm/filemap.c",
        LINUX_FLAGS, skip=r"test|crypto|dax|no-block", needs="flex bison bc libelf-dev libssl-dev", is_binary=True,
        prepare="make CC=clang-22 HOSTCC=gcc defconfig prepare", rules="use linux;\ndisable stdio, fd, mutex;\n",
    ),
}  # fmt: skip


def shell(command: str, folder: Path) -> None:
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command} failed in {folder}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")


def source_apt(home: Path) -> str:
    """An apt-get that knows the system's mirrors as source mirrors, and changes nothing outside `home`."""
    for folder in ("parts", "lists/partial", "cache/archives/partial"):
        (home / folder).mkdir(parents=True)
    for listed in [*Path("/etc/apt").glob("sources.list"), *Path("/etc/apt/sources.list.d").glob("*")]:
        if listed.suffix in (".list", ".sources"):
            text = re.sub(r"(?m)^(Types: )?deb\b(?!-).*?(?= |$)", r"\1deb-src", listed.read_text())
            (home / "parts" / listed.name).write_text(text)
    apt = f"apt-get -o Dir::Etc::sourcelist=/dev/null -o Dir::Etc::sourceparts={home}/parts"
    apt += f" -o Dir::State::lists={home}/lists -o Dir::Cache={home}/cache"
    shell(f"{apt} update", home)
    return apt


def unpack(project: Project, root: Path, apt: str, home: Path) -> None:
    if project.needs:
        shell(f"apt-get install -y --no-install-recommends {project.needs}", home)
    folder = shlex.quote(str(root))
    if project.is_binary:
        root.mkdir(exist_ok=True)
        shell(f"apt-get download {project.package} && dpkg -x {project.package}_*.deb files", home)
        shell(f"tar -xf files/usr/src/{project.package}.tar.xz -C {folder} --strip-components=1", home)
    else:
        shell(f"{apt} source --download-only {project.package}", home)
        shell(f"dpkg-source --no-copy -x {project.package}_*.dsc {folder}", home)
    if project.prepare:
        shell(project.prepare, root)
    if project.rules:
        (root / ".pathverify").write_text(project.rules)
    found = sorted(file for pattern in project.files.split() for file in root.glob(pattern))
    files = [file for file in found if not re.search(project.skip, file.name)]
    commands = [
        {
            "directory": str(root),
            "file": str(file),
            "arguments": ["cc" if file.suffix == ".c" else "c++", *project.flags.split(), "-c", str(file)],
        }
        for file in files
    ]
    (root / "compile_commands.json").write_text(json.dumps(commands, indent=1))
    lines = sum(file.read_bytes().count(b"\n") for file in files)
    print(f"{root.name}: {len(files)} files, {lines} lines")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("names", nargs="*", metavar="name", help=f"default: {' '.join(PROJECTS)}")
    options = parser.parse_args()
    if unknown := sorted(set(options.names) - set(PROJECTS)):
        parser.error(f"unknown project: {', '.join(unknown)}")
    out = options.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    missing = [name for name in options.names or PROJECTS if not (out / name / "compile_commands.json").exists()]
    if missing:
        with tempfile.TemporaryDirectory() as home:
            apt = source_apt(Path(home))
            for name in missing:
                unpack(PROJECTS[name], out / name, apt, Path(home))


if __name__ == "__main__":
    main()
