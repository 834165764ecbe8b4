import errno
import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from itertools import count
from pathlib import Path

import pytest

from eccgen import EccgenError
from eccgen.support.output_directory import MANIFEST, SCRATCH, differences, edit, write, write_file
from eccgen.targets.tree import Tree

OLD = {"same.c": "same\n", "src/changed.c": "old\n", "src/table.h": "old\n", "gone/stale.c": "stale\n"}
NEW = {"same.c": "same\n", "src/changed.c": "new\n", "src/table.h": "new\n", "deep/er/added.c": "added\n"}
THIRD = {"src/changed.c": "third\n"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def snapshot(folder):
    return {
        path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")
    }


def interrupt(monkeypatch, step, action):
    """Runs `action` before the file operation with this number."""
    calls = count()

    def counted(operation):
        def run(*args, **kwargs):
            if next(calls) == step:
                action()
            return operation(*args, **kwargs)

        return run

    for name in ("mkdir", "fsync", "replace"):
        monkeypatch.setattr(os, name, counted(getattr(os, name)))


def in_child(job):
    """The exit code of a process that runs the job; 1 stands for EccgenError."""
    if (pid := os.fork()) == 0:
        try:
            job()
            os._exit(0)
        except BaseException as error:
            os._exit(1 if isinstance(error, EccgenError) else 2)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


@pytest.fixture
def out(tmp_path):
    write(tmp_path / "out", OLD)
    return tmp_path / "out"


def test_an_update_touches_only_what_changed(out, tmp_path):
    (out / "src/notes.txt").write_text("mine")
    os.utime(out / "same.c", ns=(1, 1))
    assert write(out, NEW) == ["gone/stale.c"]
    assert contents(out) == NEW | {"src/notes.txt": "mine"}
    assert (out / "same.c").stat().st_mtime_ns == 1
    assert not (out / "gone").exists()

    write(tmp_path / "fresh", NEW)
    assert (out / MANIFEST).read_text() == (tmp_path / "fresh" / MANIFEST).read_text()
    before = snapshot(out)
    write(out, NEW)
    assert snapshot(out) == before


def test_differences(out, tmp_path):
    assert differences(out, OLD) == []
    assert differences(out, NEW) == [
        "missing: deep/er/added.c",
        "stale: gone/stale.c",
        "changed: src/changed.c",
        "changed: src/table.h",
    ]
    assert differences(tmp_path / "absent", THIRD) == ["missing: src/changed.c"]
    assert not (tmp_path / "absent").exists()


@pytest.mark.parametrize("name", ["same.c", "src/changed.c", "gone/stale.c", "deep/er/added.c"])
def test_the_users_files_are_refused_by_name(out, name):
    (out / name).parent.mkdir(parents=True, exist_ok=True)
    (out / name).write_text("mine")
    before = snapshot(out)
    with pytest.raises(EccgenError, match=name):
        write(out, NEW)
    assert snapshot(out) == before


@pytest.mark.parametrize("name", ["src", "src/changed.c", "gone", "gone/stale.c", MANIFEST])
def test_links_are_not_followed(out, tmp_path, name):
    (out / name).rename(tmp_path / "elsewhere")
    (out / name).symlink_to(tmp_path / "elsewhere")
    before = snapshot(tmp_path)
    with pytest.raises(EccgenError, match=name):
        write(out, NEW)
    assert snapshot(tmp_path) == before


def test_a_link_in_place_of_the_scratch_folder_is_not_followed(out, tmp_path):
    write(tmp_path / "elsewhere", OLD)
    (out / SCRATCH).symlink_to(tmp_path / "elsewhere")
    with pytest.raises(EccgenError):
        write(out, NEW)
    assert contents(tmp_path / "elsewhere") == OLD


def test_the_folder_itself_may_be_a_link(out, tmp_path):
    (tmp_path / "link").symlink_to(out)
    write(tmp_path / "link", NEW)
    assert contents(out) == NEW


@pytest.mark.parametrize("name", ["../outside", "src/../../outside", "{root}/outside", "a\0b"])
def test_no_name_leaves_the_folder(out, tmp_path, name):
    name = name.format(root=tmp_path)
    (tmp_path / "outside").write_text("mine")
    with pytest.raises(EccgenError, match="cannot be the name"):
        write(out, {name: "mine"})
    (out / MANIFEST).write_text(f"{sha256(b'mine').hexdigest()}  {name}\n")
    with pytest.raises(EccgenError, match="damaged"):
        write(out, NEW)
    assert (tmp_path / "outside").read_text() == "mine"


def test_a_file_in_place_of_the_folder(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(EccgenError, match="cannot write"):
        write(tmp_path / "out", NEW)


@pytest.mark.parametrize("target", ["out", "not/there/yet"])
def test_a_failure_at_any_step_is_undone(out, tmp_path, target):
    def fail():
        raise OSError(errno.ENOSPC, "No space left on device")

    before = snapshot(tmp_path)
    for step in count():
        with pytest.MonkeyPatch.context() as patch:
            interrupt(patch, step, fail)
            try:
                write(tmp_path / target, NEW)
                break
            except EccgenError as error:
                assert "No space left" in str(error)
        assert snapshot(tmp_path) == before
    assert step > 10
    assert contents(tmp_path / target) == NEW


def test_a_write_cut_short_is_undone(out):
    def job():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
        write(out, NEW | {"tables.c": "0" * 10_000})

    before = snapshot(out)
    assert in_child(job) == 1
    assert snapshot(out) == before


def test_the_next_run_recovers_from_a_kill_at_any_step(tmp_path):
    def job():
        interrupt(pytest.MonkeyPatch(), step, lambda: os.kill(os.getpid(), signal.SIGKILL))
        write(out, NEW)

    for step in count():
        out = tmp_path / str(step)
        write(out, OLD)
        if (status := in_child(job)) == 0:
            break
        assert status == -signal.SIGKILL
        left = {(name, text) for name, text in contents(out).items() if not name.startswith(SCRATCH)}
        assert left <= OLD.items() or left <= NEW.items()
        write(out, THIRD)
        assert contents(out) == THIRD
    assert step > 10


def test_a_signal_waits_for_the_last_file(out):
    def job():
        interrupt(pytest.MonkeyPatch(), 8, lambda: os.kill(os.getpid(), signal.SIGTERM))
        write(out, NEW)

    assert in_child(job) == -signal.SIGTERM
    assert contents(out) == NEW


def test_a_killed_edit_loses_no_file_and_is_noticed(out):
    def job():
        interrupt(pytest.MonkeyPatch(), 4, lambda: os.kill(os.getpid(), signal.SIGKILL))
        edit(out, {"same.c": "edited", "src/table.h": "edited"})

    (out / "same.c").chmod(0o755)
    assert in_child(job) == -signal.SIGKILL
    assert contents(out).items() >= (OLD | {"same.c": "edited"}).items()
    assert (out / "same.c").stat().st_mode & 0o777 == 0o755
    with pytest.raises(EccgenError, match="patched in part"):
        Tree(out)


def test_a_single_file_is_replaced_wholly_or_not_at_all(out):
    def job():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
        write_file(out / "link", "0" * 10_000)

    (out / "link").symlink_to("same.c")
    before = snapshot(out)
    assert in_child(job) == 1
    assert snapshot(out) == before
    write_file(out / "link", "new")
    assert (out / "same.c").read_text() == "new"


def test_a_single_file_may_be_a_pipe():
    reader, writer = os.pipe()
    with os.fdopen(reader) as received, os.fdopen(writer):
        write_file(Path(f"/dev/fd/{writer}"), "text")
        assert received.read(4) == "text"


def test_a_single_file_may_be_redirected_standard_output(capfd):
    os.write(1, b"before ")
    write_file(Path("/dev/stdout"), "text")
    os.write(1, b" after")
    assert capfd.readouterr().out == "before text after"


def test_runs_at_the_same_time_take_turns(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda files: write(tmp_path / "out", files), [OLD, NEW, THIRD] * 10))
    result = contents(tmp_path / "out")
    assert result in (OLD, NEW, THIRD)
    assert differences(tmp_path / "out", result) == []
