"""From curves to the files of a target: plan, prove, print."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from eccgen.curves.model import Curve
from eccgen.obligations import prove
from eccgen.plan.backends import Options
from eccgen.plan.curve_plan import build_plan
from eccgen.plan.stack_use import estimate_stack_use
from eccgen.support.process_pool import map_parallel
from eccgen.targets import assurance, core
from eccgen.targets.names import check_declarations, check_names
from eccgen.targets.profile import Profile
from eccgen.targets.registry import TARGETS
from eccgen.targets.rendering import Renderer
from eccgen.targets.target import Target


def _generate_curve(
    options: Options, renderer: Renderer, profile: Profile, curve: Curve
) -> tuple[dict[str, str], assurance.Account]:
    has_batches = options.batches and profile.batched_scheme in (None, *curve.schemes)
    planned = build_plan(curve, replace(options, batches=has_batches))
    proved, stack_use = prove(planned), estimate_stack_use(planned, profile.max_stack_bytes)
    if not stack_use.vector:
        planned = replace(
            planned, cpu_backends=tuple(b for b in planned.cpu_backends if not b.machine.is_vector)
        )
    files = core.curve_files(planned, stack_use, renderer, profile)
    return files, assurance.account(planned, proved, stack_use)


def generate_core(
    curves: Sequence[Curve],
    options: Options,
    renderer: Renderer,
    profile: Profile,
    on_done: Callable[[Curve], None],
) -> tuple[dict[str, str], list[assurance.Account]]:
    """The core's files with their report, and what was proved of each curve."""
    check_names(curves)
    files = core.shared_files(curves, options, renderer, profile)
    check_declarations(files["eccgen.h"])
    accounts = []
    for curve, (own, account) in zip(
        curves, map_parallel(partial(_generate_curve, options, renderer, profile), curves), strict=True
    ):
        files |= own
        accounts.append(account)
        on_done(curve)
    return files | assurance.report(accounts), accounts


def generate_target(
    target: Target,
    curves: Sequence[Curve],
    options: Options,
    renderer: Renderer,
    on_done: Callable[[Curve], None],
    **settings: object,
) -> tuple[dict[str, str], list[assurance.Account]]:
    """Return the text of each file by its path, without the tests, and what was proved of each curve.

    Nothing is printed that has not been proved. `settings` are the target's own.
    """
    options = replace(options, batches=options.batches and target.has_batches)
    own_files = target.render_files(curves, renderer, **target.derive_settings(options), **settings)
    # A host has its own schemes, so its core comes without the curve's.
    core_curves = [replace(curve, schemes=()) if target.host else curve for curve in curves]
    requested = dict(zip(core_curves, curves, strict=True))
    files, accounts = generate_core(
        core_curves, options, renderer, target.profile, lambda curve: on_done(requested[curve])
    )
    if target.host:
        files["eccgen_host.h"] = renderer.render(f"{target.name}/eccgen_host.h")
        files = {f"{target.host.core_directory}/{name}": text for name, text in files.items()}
    return files | own_files, accounts


def generate(
    curves: Sequence[Curve], options: Options, renderer: Renderer, target: str = "c", **settings: object
) -> dict[str, str]:
    """Return the files of the target named `target`, without its tests."""
    files, _ = generate_target(TARGETS[target], curves, options, renderer, lambda curve: None, **settings)
    return files
