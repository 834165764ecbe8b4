"""`eccgen doctor`."""

import os
import platform
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from eccgen import EccgenError
from eccgen.check.build import BACKEND_FLAGS, cpu_lacks
from eccgen.check.doctor import TOOLS, Finding, OpenSSL, diagnose_curves, tool_versions
from eccgen.check.module_trace import FORWARDED, Operation
from eccgen.check.system_policy import find_lost_settings
from eccgen.targets.module import Family

OPERATIONS = Family.EC.operations


def _line(label: str, text: str) -> None:
    click.echo(f"{label:<15}{text}")


def _verdict(finding: Finding | None) -> str:
    if finding is None:
        return "-"
    if finding.is_wrong:
        return "WRONG"
    if finding.is_bypassed:
        return "BYPASSED"
    return "OpenSSL" if finding.planned == FORWARDED else finding.planned


def _row(cells: list[str], width: int) -> None:
    click.echo((cells[0].ljust(width) + "".join(f"  {cell:<10}" for cell in cells[1:])).rstrip())


def _report_operations(active: OpenSSL, plan: dict[Operation, str]) -> list[str]:
    """Prints a row for each curve of `plan`, and returns an error message for each kind of problem."""
    width, bypassed_count, wrong_count = max(len(curve) for curve, _ in plan), 0, 0
    click.echo()
    _row(["", *OPERATIONS], width)
    for curve, findings in diagnose_curves(active, plan):
        _row([curve, *(_verdict(findings.get(operation)) for operation in OPERATIONS)], width)
        bypassed_count += sum(finding.is_bypassed for finding in findings.values())
        wrong_count += sum(finding.is_wrong for finding in findings.values())
    errors = []
    if wrong_count:
        errors.append(
            f"{wrong_count} of the module's operations fail, give a wrong result or are disabled by its "
            "self-test. Rebuild it with the default CC and CFLAGS, and run `make check`."
        )
    if bypassed_count:
        errors.append(
            f"the module is loaded, but {bypassed_count} of its operations never reach it. A provider needs "
            "`default_properties = ?provider=eccgen`, the default provider and no `fips=yes`. An ENGINE "
            "needs `default_algorithms = ALL`."
        )
    return errors


def _diagnose(active: OpenSSL, system_conf: Path | None, expect_module: bool) -> None:
    _line("OpenSSL", active.run("version"))
    default_config, variable = active.find_default_config(), os.environ.get("OPENSSL_CONF")
    _line("Configuration", default_config if variable is None else f"{variable} (from OPENSSL_CONF)")
    loaded = active.read_plan()
    if not loaded.kinds:
        _line("Module", "none, so OpenSSL's own code serves everything")
        if expect_module:
            raise EccgenError("no module is loaded. Set OPENSSL_CONF to the openssl.cnf beside eccgen.so.")
        return
    _line("Module", " and ".join(sorted(loaded.kinds)))
    system_config = str(system_conf or default_config)
    losses = find_lost_settings(active, system_config)
    _line("System policy", f"{'LOST' if losses else 'kept'} ({system_config})")
    errors = _report_operations(active, loaded.plan)
    if losses:
        advice = "Run `make` again, and add TLS settings to [eccgen_tls]:"
        errors.append(
            "\n  ".join([f"the configuration loses settings of {system_config}. {advice}", *losses])
        )
    if errors:
        raise EccgenError("\n".join(errors))


@click.command("doctor")
@click.option("--openssl", default="openssl", show_default=True, help="The program to examine.")
@click.option("--expect-module", is_flag=True, help="Fail if no module is loaded.")
@click.option(
    "--system-conf",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The configuration whose settings must be kept, if not OpenSSL's default one.",
)
def command(openssl: str, system_conf: Path | None, expect_module: bool) -> None:
    """Check the tools and the CPU, and an OpenSSL module's operations, results and configuration.

    \b
    Examples:
      eccgen doctor
      OPENSSL_CONF=out/openssl.cnf eccgen doctor --expect-module
    """
    for tool, version in tool_versions().items():
        _line(tool, version or f"missing: it {TOOLS[tool]}")
    backends = (name for name in BACKEND_FLAGS if not cpu_lacks(name))
    _line("CPU", f"{platform.machine()}; it runs the back ends {', '.join(backends)}")
    if not shutil.which(openssl):
        raise EccgenError(f"cannot find the program {openssl!r}")
    with TemporaryDirectory(prefix="eccgen-doctor-") as scratch:
        _diagnose(OpenSSL(openssl, Path(scratch)), system_conf, expect_module)
