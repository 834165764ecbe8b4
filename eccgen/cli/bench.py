"""`eccgen bench`."""

from pathlib import Path

import click

from eccgen.bench import peers
from eccgen.bench.modules import bench_module
from eccgen.bench.programs import bench_nacl, bench_queue
from eccgen.bench.run import Setup, bench
from eccgen.check.build import BACKEND_FLAGS
from eccgen.cli.compiler import takes_compiler
from eccgen.cli.options import Request, takes_request
from eccgen.cli.output import progress
from eccgen.cli.scoreboard import publish, takes_outputs


@click.command("bench")
@takes_request
@takes_compiler
@click.option("--backend", type=click.Choice(list(BACKEND_FLAGS)), help="[default: the fastest that runs]")
@click.option(
    "--rounds", type=click.IntRange(1, 10_000), default=50, show_default=True, help="Batches per figure."
)
@click.option("--peers", "with_peers", is_flag=True, help="Add each peer that `make peers` has installed.")
@click.option(
    "--peers-dir",
    type=click.Path(file_okay=False, path_type=Path),
    default="build/peers",
    show_default=True,
    help="Where --peers looks.",
)
@click.option(
    "--module",
    type=click.Choice(["provider", "engine"]),
    help="Time that module instead: through EVP, in nginx and in unbound.",
)
@click.option(
    "--target", type=click.Choice(["c", "nacl"]), default="c", help="nacl is timed against libsodium."
)
@click.option("--queue", is_flag=True, help="Time ECDH through the request queue, against the batch call.")
@takes_outputs
def command(
    request: Request,
    cc: list[str],
    cflags: list[str],
    backend: str | None,
    rounds: int,
    with_peers: bool,
    peers_dir: Path,
    module: str | None,
    target: str,
    queue: bool,
    **outputs: Path | None,
) -> None:
    """Time keygen, derive, sign and verify on each CURVE against the system's OpenSSL, results checked.

    \b
    Examples:
      eccgen bench P-256 secp256k1
      eccgen bench P-384 --cc gcc --backend portable64
      eccgen bench P-256 X25519 Ed25519 --module provider
      eccgen bench --all --peers --json run.json --html run.html
    """
    curves = request.curves
    flags = (*cflags, *(BACKEND_FLAGS[backend] if backend else ()))
    sides = peers.with_installed(cc, peers_dir) if with_peers else peers.system(cc)
    setup = Setup(request.options, request.arguments, cc, flags, sides, rounds)
    if queue or target == "nacl":
        if (queue and target == "nacl") or module or with_peers or any(outputs.values()):
            raise click.UsageError(
                "--queue and --target nacl each print a table of their own, and nothing else"
            )
        for table in (bench_queue(c, setup) for c in curves) if queue else [bench_nacl(curves, setup)]:
            click.echo(table.text())
        return
    if module:
        if with_peers or any(outputs.values()):
            raise click.UsageError("--module prints its own tables, so it takes no peers and writes no files")
        for line in bench_module(module, curves, setup):
            click.echo(line)
        return
    results = bench(curves, setup, progress(curves))
    publish(results, outputs)
    for curve in results.curves:
        if backend and curve.backend != backend:
            click.echo(f"Warning: {curve.name} ran {curve.backend}, not {backend}", err=True)
