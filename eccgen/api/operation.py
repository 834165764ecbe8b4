"""One function of a curve's C API. Whatever declares, wraps or calls that function is derived from this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from eccgen.api.parameter import Parameter, Structure
from eccgen.curves.model import Curve

NONCE_WARNING = "A nonce that is reused, biased or known reveals the key."


@dataclass(frozen=True)
class Operation:
    name: str  # Without the curve's prefix.
    parameters: tuple[Parameter, ...]  # In the order of the C function. Outputs come first.
    comment: str = ""  # Precedes the prototype in eccgen.h.
    # Whether it multiplies a point other than G, which takes more stack and so a deeper wipe.
    has_variable_base: bool = False
    # Whether it makes a key or a nonce. A core without the host's hash and random source omits it.
    draws_secrets: bool = False
    # Set if the output is random, so that it has no vectors: the operation that checks that output.
    confirmed_by: str | None = None
    # Set if it has a batch form, whose steps in the lanes are NAME_start and this name with _finish.
    batch_finish: str | None = None
    # The calls of the constant-time check, by the suffix of their names. Each gives the word of every
    # enumeration, and may give the length of a public byte string.
    check_variants: Mapping[str, Mapping[str, int | str]] = field(default_factory=lambda: {"": {}})

    @property
    def outputs(self) -> tuple[Parameter, ...]:
        return tuple(parameter for parameter in self.parameters if parameter.is_output)

    @property
    def inputs(self) -> tuple[Parameter, ...]:
        return tuple(parameter for parameter in self.parameters if not parameter.is_output)

    @property
    def has_secrets(self) -> bool:
        return any(parameter.is_secret for parameter in self.parameters)

    @property
    def structures(self) -> dict[str, Structure]:
        """The type of each input that is a structure, by the parameter's name."""
        return {each.name: each.type for each in self.inputs if isinstance(each.type, Structure)}

    @property
    def is_constructor(self) -> bool:
        """A constructor is tested through the operations that take its structure."""
        return any(isinstance(parameter.type, Structure) for parameter in self.outputs)

    @property
    def has_vectors(self) -> bool:
        return self.confirmed_by is None and not self.is_constructor

    @property
    def vector_inputs(self) -> tuple[Parameter, ...]:
        """The inputs, with the source of each structure in its place."""
        return tuple(each.type.source if isinstance(each.type, Structure) else each for each in self.inputs)

    @property
    def item_members(self) -> list[str]:
        """The members of eccgen_item that stand for the arguments of the single call."""
        return self.list_arguments(lambda each: (f"{each.usage}", f"{each.usage}_len"))

    def get_output_length(self, curve: Curve) -> int:
        return sum(parameter.get_length(curve) for parameter in self.outputs)

    def list_arguments(self, bind: Callable[[Parameter], tuple[str, str]]) -> list[str]:
        """Return the arguments of a call in C. `bind` gives the value and the length of a parameter."""
        return [argument for each in self.parameters for argument in each.select_arguments(*bind(each))]
