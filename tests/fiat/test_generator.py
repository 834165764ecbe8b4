"""How the generator is driven, against a mock. Only the last test runs a real one."""

import codecs
import json
import multiprocessing
import os
import resource
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from built import library
from fiat.support import WORD_SIZES, generate

from eccgen import EccgenError
from eccgen.check.vectors import failures
from eccgen.curves.database import lookup
from eccgen.field.fiat.code import MONTGOMERY, SOLINAS
from eccgen.field.fiat.generator import PROGRAMS, Generator, solinas_spelling
from eccgen.field.fiat.source import fiat_source
from eccgen.kat.cases import generate_vectors
from eccgen.plan.backends import Options

BRAINPOOL = lookup("brainpoolP192r1")
P25519 = 2**255 - 19
FIAT = "--field", "fiat"


class Mock:
    def __init__(self, folder):
        self.folder, self.log = folder, folder / "log"
        self.log.touch()
        self.program = self.install("mock_fiat_crypto")

    def install(self, name):
        program = self.folder / name
        program.write_text(
            f"#!{sys.executable} -S\n{Path(__file__).with_name('mock_generator.py').read_text()}"
        )
        program.chmod(0o755)
        return str(program)

    def code(self, modulus, word_bits=64):
        return Generator.find(self.program).code("fe", modulus, word_bits)

    @property
    def calls(self):
        return [json.loads(line)[0] for line in self.log.read_text().splitlines()]


@pytest.fixture
def mock(tmp_path, monkeypatch, empty_cache):
    made = Mock(tmp_path)
    monkeypatch.setenv("MOCK_LOG", str(made.log))
    return made


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        ("Curve25519", "2^255 - 19"),
        ("secp256k1", "2^256 - 4294968273"),
        ("P-192", "2^192 - 2^64 - 1"),
        ("Curve448", "2^448 - 2^224 - 1"),
        *((name, None) for name in ("P-224", "P-256", "SM2", "brainpoolP256r1", "1.2.643.2.2.35.2")),
    ],
)
def test_spelling(name, spelling):
    assert solinas_spelling(lookup(name).p) == spelling


def test_arguments_and_stack_limit(mock):
    assert mock.code(2**448 - 2**224 - 1, 32).strategy == SOLINAS
    assert mock.code(BRAINPOOL.p).strategy == MONTGOMERY
    flags = ["--static", "--use-value-barrier", "fe"]
    assert mock.calls[0][:7] == [SOLINAS, *flags, "32", "(auto)", "2^448 - 2^224 - 1"]
    assert mock.calls[1][:6] == [MONTGOMERY, *flags, "64", hex(BRAINPOOL.p)]
    _, hard = resource.getrlimit(resource.RLIMIT_STACK)
    assert json.loads(mock.log.read_text().splitlines()[0])[1] == [hard, hard]


@pytest.mark.parametrize("fault", ["refuses Solinas", "wide Solinas"])
def test_falls_back_to_more_limbs_and_then_to_montgomery(mock, monkeypatch, fault):
    monkeypatch.setenv("MOCK_FAULT", fault)
    assert mock.code(P25519, 32).strategy == mock.code(P25519, 32).strategy == MONTGOMERY
    assert [call[5] for call in mock.calls] == ["(auto)", "(auto1)", hex(P25519)]


@pytest.mark.parametrize(
    ("fault", "modulus", "message", "calls"),
    [
        ("refuses all", P25519, r"status 2.*\n  In fiat_fe_mul:\n  Bounds are too loose", 3),
        ("overflow", P25519, "Stack_overflow\n  Large primes", 1),
        ("killed", P25519, r"failed \(Killed\)", 1),
        ("wrong prime", BRAINPOOL.p, "wrote code for another", 1),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_failure_is_brief_and_is_not_cached(mock, monkeypatch, fault, modulus, message, calls):
    monkeypatch.setenv("MOCK_FAULT", fault)
    with pytest.raises(EccgenError, match=message) as failure:
        mock.code(modulus)
    assert len(str(failure.value)) < 800
    assert len(mock.calls) == calls
    monkeypatch.delenv("MOCK_FAULT")
    assert mock.code(modulus).strategy == (SOLINAS if modulus == P25519 else MONTGOMERY)


def test_concurrent_runs_share_one_result(mock):
    # A fork server that an earlier test started would not have this test's environment variables.
    with ProcessPoolExecutor(3, multiprocessing.get_context("spawn")) as pool:
        codes = list(pool.map(mock.code, [BRAINPOOL.p] * 3))
    assert codes[0] == codes[1] == codes[2]
    assert len(mock.calls) == 1


def test_a_damaged_entry_or_another_generator_is_run_again(mock, empty_cache):
    first = mock.code(BRAINPOOL.p)
    (entry,) = empty_cache.iterdir()
    entry.write_bytes(entry.read_bytes()[:-1])
    assert (mock.code(BRAINPOOL.p), len(mock.calls)) == (first, 2)
    with Path(mock.program).open("a") as program:
        program.write("# A later version.\n")
    assert (mock.code(BRAINPOOL.p), len(mock.calls)) == (first, 3)


def test_the_older_programs(mock):
    solinas = mock.install("unsaturated_solinas")
    with pytest.raises(EccgenError, match="needs the program word_by_word_montgomery beside it"):
        Generator.find(solinas)
    mock.program = mock.install("word_by_word_montgomery")
    assert (mock.code(P25519).strategy, mock.code(BRAINPOOL.p).strategy) == (SOLINAS, MONTGOMERY)
    assert [call[0] for call in mock.calls] == ["--static"] * 2


def test_a_generator_on_path_is_embedded_unchanged(mock, monkeypatch, tmp_path):
    mock.program = mock.install("fiat_crypto")
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    result = generate(tmp_path / "out", BRAINPOOL.name, *FIAT)
    assert result.stderr.count("Running fiat_crypto word-by-word-montgomery") == len(mock.calls) == 4
    folder = tmp_path / "out/curves/brainpoolp192r1"
    assert (folder / "fiat_fe_32.h").read_text() == mock.code(BRAINPOOL.p, 32).text
    assert "the fiat-crypto authors" in (folder / "LICENSE-fiat-crypto").read_text()
    assert "--field fiat --fiat-generator fiat_crypto " in (folder / "field.h").read_text()
    assert "generator, Coq-verified" in (folder / "arithmetic_portable64.h").read_text()


@pytest.fixture
def earlier(mock, tmp_path):
    """The four files of an earlier run."""
    result = generate(tmp_path / "first", BRAINPOOL.name, *FIAT, "--fiat-generator", mock.program)
    assert result.exit_code == 0, result.output
    return sorted(tmp_path.glob("first/curves/*/fiat_*.h"))


def test_earlier_files_need_no_generator_and_leave_no_path(earlier, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", "")
    earlier[0].write_bytes(earlier[0].read_bytes().replace(b"\n", b"\r\n"))
    expected = [*map(Path.read_bytes, earlier)]
    earlier[0].write_bytes(codecs.BOM_UTF8 + expected[0])
    result = generate(
        tmp_path / "second", BRAINPOOL.name, *FIAT, *(f"--fiat-file={path}" for path in earlier)
    )
    assert result.exit_code == 0, result.output
    embedded = sorted(tmp_path.glob("second/curves/*/fiat_*.h"))
    assert [*map(Path.read_bytes, embedded)] == expected
    assert "--fiat-file fiat_sc_64.h --target" in (tmp_path / "second/Makefile").read_text()
    for path in (*tmp_path.glob("first/**/*.[ch]"), *tmp_path.glob("second/**/*.[ch]")):
        assert str(tmp_path) not in path.read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (hex(BRAINPOOL.p), hex(P25519), "is not p or the order of brainpoolP192r1"),
        (" --use-value-barrier", "", "made without --use-value-barrier"),
        ("--static", "--static --no-wide-int", "made with --no-wide-int"),
        ("fiat_fe_opp", "fiat_fe_other", "lacks the function fiat_fe_opp"),
        ("description: fe", 'description: "fe', "lacks a name that is fit for C"),
        ("Bounds", "", "states no bounds"),
        ("{\n}", "{\n  out1[0] = 0;\n  out1[1] = arg1[0];\n}", "could not overlap"),
        ("/* Autogenerated", "//! Autogenerated", "lacks the first line"),
        ("", "", "give its C for 32-bit words"),
    ],
)
def test_a_wrong_file_is_refused(mock, tmp_path, old, new, message):
    path = tmp_path / "given.c"
    path.write_text(mock.code(BRAINPOOL.p).text.replace(old, new))
    result = generate(tmp_path / "out", BRAINPOOL.name, *FIAT, "--fiat-crate", "--fiat-file", path)
    assert (result.exit_code, message in result.stderr) == (1, True), result.output
    assert not (tmp_path / "out").exists()


@pytest.mark.skipif(not any(map(shutil.which, PROGRAMS)), reason="needs fiat-crypto's generator on PATH")
@pytest.mark.parametrize("name", ["brainpoolP256r1", "id-GostR3410-2001-CryptoPro-A-ParamSet"])
@pytest.mark.parametrize("backend", WORD_SIZES)
def test_the_real_generator(name, backend):
    curve = lookup(name)
    options = Options(field_source=fiat_source([curve]), cpu_backends=False)
    assert not failures(generate_vectors(curve).cases, library(curve, backend, options=options))
