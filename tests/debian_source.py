"""Source trees of Debian packages, fetched once into the user's cache without changing apt's settings."""

import fcntl
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from platformdirs import user_cache_path
from tools import require

CACHE = user_cache_path("eccgen")


@contextmanager
def debian_source(package):
    """The unpacked tree, locked against other test processes. What is built in it stays for the next run."""
    require("apt-get", "dpkg-source")
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{package}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (CACHE / package).exists():
            with TemporaryDirectory(dir=CACHE) as scratch:
                _fetch(package, Path(scratch)).rename(CACHE / package)
        yield CACHE / package


def built_evp_test():
    """The real program, linked against the system's libcrypto."""
    parts = ["test/evp_test-bin-evp_test.o", "test/libtestutil.a"]
    with debian_source("openssl") as tree:
        if not (tree / "evp_test").exists():
            for step in (
                ["perl", "Configure", "no-shared", "-O0"],
                ["make", "build_generated"],
                ["make", *parts],
                ["cc", "-o", "evp_test.tmp", *parts, "-lcrypto"],
                ["mv", "evp_test.tmp", "evp_test"],
            ):
                subprocess.run(["nice", "-n", "19", *step], cwd=tree, check=True)
    return tree / "evp_test"


def _fetch(package, scratch):
    line = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)"
    query = ["apt-get", "indextargets", "--format", line, "Origin: Debian", "Identifier: Packages"]
    archives = set(subprocess.check_output(query, text=True).splitlines())
    if not archives:
        pytest.skip(f"needs Debian's archive among apt's sources, and `apt-get update`, to fetch {package}")
    (scratch / "sources.list").write_text("".join(f"{archive}\n" for archive in sorted(archives)))
    (scratch / "lists/partial").mkdir(parents=True)
    settings = {
        "Dir::Etc::SourceList": scratch / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": scratch / "lists",
        "Dir::Cache": scratch,
    }
    apt = ["apt-get", "--quiet", *(f"--option={name}={value}" for name, value in settings.items())]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "source", package], cwd=scratch, check=True)
    (tree,) = scratch.glob("*/debian")
    return tree.parent
