"""The README's set-up commands. apt, sudo and the Python interpreters to choose from are mocks."""

import os
import shutil
import subprocess
import sys

import pytest
from docs.manual import ROOT


@pytest.fixture
def mocks(tmp_path):
    """A directory for PATH, with only the utilities that the scripts use."""
    directory = tmp_path / "bin"
    directory.mkdir()
    for name in ("dirname", "env", "mktemp", "rm", "false"):
        (directory / name).symlink_to(shutil.which(name))
    return directory


def write_mock(directory, name, body):
    (directory / name).write_text(f"#!/bin/sh\n{body}\n")
    (directory / name).chmod(0o755)


def run_script(mocks, name, *arguments, **variables):
    environment = {"PATH": str(mocks), **variables}
    return subprocess.run([ROOT / name, *arguments], env=environment, capture_output=True, text=True)


def mock_debian(mocks, missing, user_id=0):
    write_mock(mocks, "dpkg-query", f'case " {missing} " in *" $3 "*) exit 1; esac; echo installed')
    write_mock(mocks, "id", f"echo {user_id}")
    write_mock(mocks, "sudo", 'printf "sudo "; exec "$@"')
    for name in ("apt-get", "make"):
        write_mock(mocks, name, f'echo {name} "$@"')


@pytest.mark.parametrize(("user_id", "prefix"), [(0, ""), (1000, "sudo ")])
def test_only_missing_packages_are_installed(mocks, user_id, prefix):
    mock_debian(mocks, "libssl-dev valgrind cargo-web gcc-s390x-linux-gnu", user_id)
    assert run_script(mocks, "bootstrap", "test").stdout.splitlines() == [
        f"{prefix}apt-get update",
        f"{prefix}apt-get install --yes --no-install-recommends libssl-dev valgrind cargo-web",
        "make test",
    ]


def test_the_library_needs_no_test_package(mocks):
    mock_debian(mocks, "valgrind clang-22 cargo-web")
    assert run_script(mocks, "bootstrap", "library", "CURVE=SM2").stdout == "make library CURVE=SM2\n"


def test_a_failed_installation_stops_the_command(mocks):
    mock_debian(mocks, "libssl-dev")
    write_mock(mocks, "apt-get", "exit 100")
    result = run_script(mocks, "bootstrap", "library")
    assert (result.returncode, result.stdout) == (100, "")


def test_without_apt_the_packages_are_listed(mocks):
    write_mock(mocks, "make", 'echo make "$@"')
    result = run_script(mocks, "bootstrap", "library")
    assert result.stdout == "make library\n" and "libssl-dev" in result.stderr


def mock_python(directory, name, version, venv_command='echo "$0" "$@"'):
    """It evaluates -c as that version would, and runs `venv_command` for -m."""
    path = directory / name
    prelude = f"import sys; sys.version_info = {version}; sys.executable = '{path}'"
    write_mock(directory, name, f'[ "$1" = -c ] && exec {sys.executable} -c "{prelude}\n$2"\n{venv_command}')
    return path


@pytest.mark.parametrize(
    ("versions", "operator", "expected"),
    [
        ({"python3": (3, 15), "python3.14": (3, 14)}, "==", "python3.14"),
        ({"python3": (3, 11), "python3.14": (3, 14)}, ">=", "python3.14"),
        ({"python3": (3, 14)}, "==", "python3"),
        ({"python3": (3, 15)}, ">=", "python3"),
    ],
)
def test_the_interpreter_has_the_requested_version(mocks, tmp_path, versions, operator, expected):
    for name, version in versions.items():
        mock_python(mocks, name, version)
    result = run_script(mocks, "scripts/create-venv", tmp_path / "venv", operator, "3.14")
    assert result.stdout == f"{mocks / expected} -m venv --clear {tmp_path / 'venv'}\n"


def test_a_version_that_only_pyenv_has_is_found(mocks, tmp_path):
    python = mock_python(tmp_path, "python", (3, 14))
    write_mock(mocks, "python3", f'[ "$PYENV_VERSION" = 3.14 ] && exec {python} "$@"')
    result = run_script(mocks, "scripts/create-venv", tmp_path / "venv", "==", "3.14")
    assert result.stdout.startswith(f"{python} -m venv")


@pytest.mark.parametrize(("version", "is_replaced"), [((3, 14), False), ((3, 15), True)])
def test_only_an_environment_of_another_version_is_replaced(mocks, tmp_path, version, is_replaced):
    (tmp_path / "venv/bin").mkdir(parents=True)
    mock_python(tmp_path / "venv/bin", "python", version)
    mock_python(mocks, "python3.14", (3, 14))
    result = run_script(mocks, "scripts/create-venv", tmp_path / "venv", "==", "3.14")
    assert (result.returncode, "--clear" in result.stdout) == (0, is_replaced)


def test_uv_provides_a_missing_version(mocks, tmp_path):
    (tmp_path / "uv").mkdir()
    for name in ("pip", "uv"):
        write_mock(tmp_path / "uv", name, f'echo {name} "$@"')
    mock_python(mocks, "python3", (3, 15), f'{shutil.which("cp")} -r {tmp_path / "uv"} "$3/bin"')
    assert run_script(mocks, "scripts/create-venv", tmp_path / "venv", "==", "3.14").stdout.splitlines() == [
        "pip install --quiet uv",
        f"uv venv --no-project --clear --seed --python 3.14 {tmp_path / 'venv'}",
    ]


def test_one_command_builds_and_checks_a_library_without_the_development_tools(mocks, tmp_path):
    ignored = shutil.ignore_patterns(".git", ".venv", ".*_cache", "build", "out", "generated")
    checkout = shutil.copytree(ROOT, tmp_path / "checkout", symlinks=True, ignore=ignored)
    mock_debian(mocks, "")
    (mocks / "make").unlink()
    variables = {"PATH": f"{mocks}:{os.environ['PATH']}", "CFLAGS": "-O0 -DECCGEN_PORTABLE", "MAKEFLAGS": ""}
    command = [checkout / "bootstrap", "library", "CURVE=P-192", f"PYTHON={sys.executable}"]
    assert "vectors pass" in subprocess.check_output(command, env=os.environ | variables, text=True)
    assert (checkout / "out/libeccgen.a").exists()
    assert not (checkout / ".venv/bin/pytest").exists()
