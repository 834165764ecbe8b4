"""`eccgen patch`."""

import sys
from collections.abc import Mapping
from pathlib import Path

import click

from eccgen import EccgenError
from eccgen.bench import results
from eccgen.cli.options import Request, takes_request
from eccgen.cli.output import generate_files, renderer_for, takes_licence
from eccgen.cli.parameters import INPUT_FILE, takes_output_file
from eccgen.cli.path_conflicts import check_output_files, refuse_replaced_inputs
from eccgen.support import output_directory
from eccgen.targets.assurance import markdown
from eccgen.targets.host import Host
from eccgen.targets.registry import HOSTS, TARGETS
from eccgen.targets.target import Target
from eccgen.targets.tree import Tree


def _identify_tree(root: Path) -> tuple[Target, Host, str]:
    """Return the target, its host, and the path from `root` to the tree: NSS is shipped beside NSPR."""
    for name, host in HOSTS.items():
        for subdirectory in "", f"{name}/":
            if (root / subdirectory / host.marker_file).is_file():
                return TARGETS[name], host, subdirectory
    marks = ", ".join(f"{host.marker_file} ({host.title})" for host in HOSTS.values())
    raise EccgenError(f"{root} is not a source tree that eccgen knows: it has none of {marks}")


def _refuse_data_loss(tree: Tree, host: Host, files: Mapping[str, str]) -> None:
    recorded_names = output_directory.recorded(tree.root)
    if recorded_names and not any(name.startswith(f"{host.core_directory}/") for name in recorded_names):
        raise EccgenError(
            f"{tree.root / output_directory.MANIFEST} lists the output of another eccgen command, which "
            "the patch would remove. Move that output away, or pass --force."
        )
    if names := tree.find_endangered_files(files):
        raise EccgenError(
            f"the patch would replace or remove files in {tree.root} that eccgen did not write, or that were "
            f"edited since: {', '.join(names)}. Move them away, or pass --force to discard their content."
        )


def _write_stdout(diff: bytes) -> None:
    """Under `python -u`, a write that fills the disk falls short without an error. The next one has it."""
    while diff:
        diff = diff[sys.stdout.buffer.write(diff) :]
    sys.stdout.buffer.flush()


@click.command("patch")
@click.argument("source_dir", type=click.Path(exists=True, file_okay=False, path_type=Path))
@takes_request
@takes_licence
@click.option("--apply", is_flag=True, help="Change the tree, and print no diff.")
@click.option("--force", is_flag=True, help="Also replace or remove edited files and your own files.")
@takes_output_file("--pull-request", "Write the text of a pull request to this file.")
@click.option("--figures", type=INPUT_FILE, help="What `eccgen bench --json` wrote, for the pull request.")
def command(
    request: Request,
    source_dir: Path,
    licence: Path | None,
    apply: bool,
    force: bool,
    pull_request: Path | None,
    figures: Path | None,
) -> None:
    """Print a diff that gives a tree of OpenSSL, NSS or gost-engine generated code for each CURVE.

    \b
    Examples:
      eccgen patch openssl P-384 secp256k1 | patch -d openssl -p1
      eccgen patch gost-engine --all > eccgen.diff
      eccgen patch nss P-384 P-521 --apply --licence MPL.txt --pull-request pr.md
    """
    if figures and not pull_request:
        raise click.UsageError("--figures needs --pull-request")
    target, host, subdirectory = _identify_tree(source_dir)
    request = request.within(target.accepts)
    run = results.read(figures) if figures else None
    names = {curve.name for curve in request.curves}
    measured = [curve for curve in run.curves if curve.name in names] if run else []
    if run and not measured:
        raise EccgenError(f"{figures} has figures for none of these curves")

    click.get_current_context().with_resource(output_directory.locked(source_dir / subdirectory))
    tree = Tree(source_dir / subdirectory)
    host.refuse_dropped_curves(tree.root, {curve.identifier for curve in request.curves}, target.name)
    host.edit_tree(tree, request.curves)
    edited = list(tree.changes)
    renderer = renderer_for(request, target.name, licence)
    files, accounts = generate_files(target, request, renderer)
    if not force:
        _refuse_data_loss(tree, host, files)
    tree.put_generated(files)
    refuse_replaced_inputs(tree.root, tree.changes)
    check_output_files(tree.root / name for name in (host.marker_file, *tree.accessed_names))

    if pull_request:
        text = markdown(
            "PULL_REQUEST.md",
            host=host,
            accounts=accounts,
            has_cpu_backends=request.options.cpu_backends,
            edited=edited,
            target_files=target.render_files(request.curves, renderer),
            command=renderer.command,
            figures=run,
            measured=measured,
        )
        output_directory.write_file(pull_request, text)
    if apply:
        click.echo(f"Changed {tree.apply()} files in {tree.root}", err=True)
    else:
        _write_stdout(tree.diff(subdirectory).encode())
