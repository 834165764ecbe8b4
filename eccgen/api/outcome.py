"""The arguments and the result of a call, as Python values."""

from enum import StrEnum


class Failure(StrEnum):
    """The statuses after ECCGEN_OK, in their order."""

    BAD_KEY = "bad_key"
    BAD_POINT = "bad_point"
    BAD_SIGNATURE = "bad_signature"
    BAD_ARGUMENT = "bad_argument"
    HOST_FAILURE = "host_failure"


Argument = bytes | str  # A string names an enumerator.
Outcome = bytes | Failure
ACCEPTED = b""  # The output of a check or a verification that succeeds.


def format_value(value: Argument) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)
