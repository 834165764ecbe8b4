import subprocess
import sys

from cli.support import eccgen
from toy import toy_curve

from eccgen.curves import native
from eccgen.curves.database import shipped
from eccgen.curves.model import Montgomery


def test_list_has_a_row_for_each_curve():
    _, *rows = eccgen("list").stdout.splitlines()
    for row, curve in zip(rows, shipped(), strict=True):
        assert {curve.name, *curve.aliases, *curve.oids} <= set(row.replace(",", "").split())


def test_list_loads_no_slow_library():
    program = "import sys, eccgen.cli.list; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"flint", "asn1crypto", "mako"} & set(modules)


def test_show_reports_the_twist():
    report = eccgen("show", "p-256").stdout
    assert report.startswith("secp256r1\n")
    assert "3 * 5 * 13 * 179 * (a prime of 241 bits)" in report
    assert "about 120 bits" in report
    assert "unknown, under" in eccgen("show", "brainpoolP256r1").stdout


def test_show_takes_a_weak_curve(tmp_path):
    path = tmp_path / "toy.json"
    path.write_text(native.dumps([toy_curve(Montgomery, 4)]) + "\n")
    assert "needs --allow-weak: the order has" in eccgen("show", str(path)).stdout
    assert eccgen("show", str(path), "--json").stdout == path.read_text()


def test_a_failure_goes_to_stderr():
    result = eccgen("show", "secp384")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "secp384r1" in result.stderr
