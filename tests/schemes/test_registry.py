"""What the code that reads the table of operations assumes of every scheme."""

from collections import Counter
from dataclasses import replace

import pytest
from ctypes_binding import Library
from toy import toy_curve

from eccgen import DATA, EccgenError
from eccgen.api.parameter import Usage
from eccgen.check.build import make
from eccgen.curves.database import lookup
from eccgen.curves.model import Weierstrass
from eccgen.kat import json_format
from eccgen.kat.cases import generate_vectors
from eccgen.plan.backends import Options
from eccgen.reference.edge_values import EdgeValues
from eccgen.reference.model import ReferenceModel
from eccgen.schemes import OPERATIONS, SCHEMES, STANDARD_SCHEMES
from eccgen.schemes.oracle import build_oracle
from eccgen.support import output_directory
from eccgen.targets import c
from eccgen.targets.generate import generate_target
from eccgen.targets.profile import Profile
from eccgen.targets.rendering import Renderer


def test_each_scheme_has_one_template():
    paths = (DATA / "templates/schemes").glob("*.h.mako")
    assert {path.name.removesuffix(".h.mako") for path in paths} == SCHEMES.keys()


def test_no_two_schemes_share_the_name_of_an_operation():
    assert len(OPERATIONS) == sum(len(scheme.operations) for scheme in SCHEMES.values())


def test_no_reference_model_overrides_another():
    """The oracle inherits from all of them."""
    models = ReferenceModel, *(scheme.reference for scheme in SCHEMES.values())
    counts = Counter(name for model in models for name in vars(model) if not name.startswith("__"))
    assert [name for name, count in counts.items() if count > 1] == []


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
def test_the_parameters_are_consistent(operation):
    assert operation.parameters == (*operation.outputs, *operation.inputs)
    assert len(operation.outputs) <= 1 or not operation.has_vectors
    if not operation.name.endswith("_vartime"):
        private_usages = Usage.PRIV, Usage.OUT_PRIV, Usage.NONCE
        assert all(each.is_secret for each in operation.parameters if each.usage in private_usages)
    if operation.batch_finish:
        assert len(set(operation.item_members)) == len(operation.item_members)
    if operation.confirmed_by:
        assert OPERATIONS[operation.confirmed_by].has_vectors


@pytest.mark.parametrize("name", ["bls", "ecdsa", "inverse"])
def test_a_vector_file_may_list_only_a_scheme_of_curves(name, tmp_path):
    vectors, path = generate_vectors(lookup("P-192"), thorough=False), tmp_path / "vectors.json"
    path.write_text(json_format.dumps(replace(vectors, curve=replace(vectors.curve, schemes=(name,)))))
    with pytest.raises(EccgenError, match=f"the scheme '{name}' is not one of gost, sm2, xdh, eddsa"):
        json_format.read(path)


def test_a_scheme_that_only_a_profile_lists_agrees_with_its_reference(tmp_path):
    curve, options = toy_curve(Weierstrass, bits=13), Options(cpu_backends=False, batches=False)
    target = replace(c.TARGET, profile=Profile(schemes=(*STANDARD_SCHEMES, "inverse")))
    files, _ = generate_target(target, [curve], options, Renderer([]), lambda curve: None)
    output_directory.write(tmp_path, files)
    make(tmp_path, "libeccgen.so")
    library, oracle = Library(tmp_path / "libeccgen.so", curve), build_oracle(curve)
    cases = list(SCHEMES["inverse"].generate_cases(EdgeValues(oracle, 0, thorough=True)))
    assert cases
    for operation, comment, k in cases:
        assert library.run(operation, k) == oracle.compute_expected(operation, k), comment
