"""What a checker hands to the core, and how it reads a certificate that it does not trust."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

Record = dict[str, Any]
T = TypeVar("T")


class Rejected(Exception):
    """The certificate does not establish what it is offered for. The message says which step."""


@dataclass(frozen=True)
class Finding:
    """What a certificate establishes.

    `holds` is True if the whole claim is true, False if it is false, and None if the certificate
    settles neither. `facts` are the fields of the result that the checker computed itself.
    """

    holds: bool | None
    relies_on: tuple[str, ...] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


def entry(certificate: object, key: str, kind: type[T]) -> T:
    """A field of a certificate, which must have exactly this JSON type."""
    value = certificate.get(key) if isinstance(certificate, dict) else None
    if type(value) is not kind:
        raise Rejected(f'the certificate has no {kind.__name__} "{key}"')
    return value
