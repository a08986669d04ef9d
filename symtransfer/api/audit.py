"""`audit`: check every claim of a bundled paper or a claim file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from dataclasses import replace
from fnmatch import fnmatchcase
from importlib import import_module, resources
from os import PathLike
from pathlib import Path
from typing import Any

from symtransfer.api.check import INTERRUPTED, check_record
from symtransfer.api.options import as_path, make_effort
from symtransfer.api.result import Fields, Result
from symtransfer.kernel.core import FORMAT, sealed
from symtransfer.kernel.finding import Record
from symtransfer.language.claim_file import ClaimFile, Entry, read_claim_file
from symtransfer.language.errors import InputError, suggestion
from symtransfer.language.parser import parse
from symtransfer.language.reader import within
from symtransfer.metrics.models import read
from symtransfer.search import progress
from symtransfer.search.effort import Effort

VERDICTS = ("proved", "unrefuted", "refuted", "undecided")


class AuditResult(Result):
    """`claims`, each with its `id`, `label`, `reading` and its command's fields; and `counts`."""

    __slots__ = ()
    formulas = frozenset({"formula", "leading", "exact", "lhs_exact", "rhs_exact", "constant"})

    def by_id(self, id: str) -> Fields:
        """The result of one claim."""
        claims = {claim["id"]: claim for claim in reversed(self["claims"])}
        if id not in claims:
            raise InputError(f'no claim has the id "{id}"{suggestion(id, claims)}')
        return claims[id]


def audit(
    *papers: str | PathLike[str],
    only: str | Iterable[str] | None = None,
    max_n: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
) -> AuditResult:
    """Check the named bundled papers and claim files, or every bundled paper if none is named.

    `only` keeps the ids that match a pattern such as `"thm4.6*"`. The other options override
    those in the files.
    """
    options = {"max_n": max_n, "timeout": timeout}
    workers = {"jobs": jobs, "executor": executor, "scheduler": scheduler}
    make_effort(**options, **workers)
    overrides: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    if any(value is not None for value in workers.values()):
        overrides |= workers
    files = dict(map(_open, papers or _bundled()))
    chosen = _chosen(files, [only] if isinstance(only, str) else list(only or ()))
    for paper, entry in chosen:
        with _within(paper, entry):
            _refuse_early(entry)
    claims = []
    with progress.task("claims", len(chosen)) as advance:
        for paper, entry in chosen:
            with _within(paper, entry):
                claims.append({**_about(paper, entry), **_run(entry, overrides)})
            if claims[-1].get("stopped") == INTERRUPTED:
                raise KeyboardInterrupt
            advance(1)
    counts = Counter(claim["verdict"] for claim in claims)
    record = {
        "format": FORMAT,
        "command": "audit",
        "papers": [
            {"name": name, "title": f.title, "authors": f.authors, "readings": dict(f.readings)}
            for name, f in files.items()
            if any(claim["paper"] == name for claim in claims)
        ],
        "counts": {verdict: counts[verdict] for verdict in VERDICTS},
        "claims": claims,
    }
    return AuditResult(sealed(record))


def _bundled() -> dict[str, Path]:
    folder = Path(str(resources.files("symtransfer.papers")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def _open(paper: str | PathLike[str]) -> tuple[str, ClaimFile]:
    bundled, path = _bundled(), as_path(paper, "a claim file")
    if isinstance(paper, str) and paper in bundled:
        return paper, read_claim_file(bundled[paper])
    if not path.suffix and not path.exists():
        mend = suggestion(path.name, bundled) or f"; the bundled papers are {', '.join(bundled)}"
        raise InputError(f'"{paper}" is neither a file nor a bundled paper{mend}')
    return path.as_posix(), read_claim_file(path)


def _chosen(files: dict[str, ClaimFile], patterns: Sequence[str]) -> list[tuple[str, Entry]]:
    entries = [(name, entry) for name, file in files.items() for entry in file.entries]
    ids = [entry.id for _, entry in entries]
    for pattern in patterns:
        if not any(fnmatchcase(id, pattern) for id in ids):
            raise InputError(f'no claim\'s id matches "{pattern}"{suggestion(pattern, ids)}')
    return [x for x in entries if not patterns or any(fnmatchcase(x[1].id, p) for p in patterns)]


def _within(paper: str, entry: Entry) -> AbstractContextManager[None]:
    return within(f'{paper}, claim "{entry.id}"')


def _refuse_early(entry: Entry) -> None:
    """A slip in the last claim should not wait for the search of the first."""
    Effort(**entry.options)
    if entry.command == "check" and entry.context.model != "distribution":
        read(entry.subject, entry.context)
    else:
        for text in entry.subject.split("->"):
            parse(text)


def _about(paper: str, entry: Entry) -> Record:
    remarks = {key: getattr(entry, key) for key in ("id", "label", "reading", "note", "cited")}
    return {**remarks, "paper": paper}


def _run(entry: Entry, overrides: dict[str, Any]) -> Record:
    effort = replace(Effort(**entry.options), **overrides)
    if entry.command == "check":
        return check_record(entry.subject, entry.context, effort, entry.hint or None)
    verb = import_module(f"symtransfer.api.{entry.command}")
    return getattr(verb, f"{entry.command}_record")(entry.subject, entry.context, effort)
