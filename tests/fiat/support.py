import shutil

import pytest
from cli.support import eccgen

from eccgen.field.fiat.crate import Crate
from eccgen.field.fiat.source import FiatSource
from eccgen.plan.backends import Options

CRATE = Options(field_source=FiatSource(Crate()), cpu_backends=False)
WORD_SIZES = ("portable64", "portable32")

needs_cargo = pytest.mark.skipif(not shutil.which("cargo"), reason="needs cargo, for the fiat-crypto crate")


def generate(out, *arguments):
    return eccgen("generate", *arguments, "-o", out)
