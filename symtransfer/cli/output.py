"""Runs a command's one API call, and sends its result where the options say."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from symtransfer.language.errors import InputError

if TYPE_CHECKING:
    from symtransfer.api.result import Result

EXIT_CODES = {"proved": 0, "unrefuted": 0, "refuted": 1, "undecided": 3}
MIN_WIDTH = 40

R = TypeVar("R", bound="Result")


@dataclass(frozen=True)
class Output:
    json: bool = False
    latex: Path | None = None
    pdf: Path | None = None
    fragment: bool = False
    notation: Sequence[str] | None = None
    plot: Path | None = None

    def run(self, compute: Callable[[], R]) -> R:
        """A mistake in the options is refused before the work, and the result is printed first."""
        from symtransfer.cli.progress import ProgressBars
        from symtransfer.search.progress import listening

        self._check_files()
        notation = self._checked_notation()
        with listening(ProgressBars()):
            result = compute()
        _print(result.to_json() if self.json else _summary(result))
        if self.latex:
            from symtransfer.language.files import write_atomically

            write_atomically(self.latex, result.to_latex(fragment=self.fragment, notation=notation))
        if self.plot:
            result.plot(self.plot)
        if self.pdf:
            result.to_pdf(self.pdf, notation=notation)
        return result

    def _check_files(self) -> None:
        for path in filter(None, (self.latex, self.pdf, self.plot)):
            if path.is_dir() or not path.parent.is_dir():
                cause = "it is a folder" if path.is_dir() else "its folder does not exist"
                raise InputError(f"cannot write {path}: {cause}")
        if self.fragment and not self.latex:
            raise InputError("--fragment needs --latex FILE.tex")
        if self.plot:
            from symtransfer.report.plots import plot_format

            plot_format(self.plot)

    def _checked_notation(self) -> dict[str, str]:
        pairs = [item.partition("=") for item in self.notation or ()]
        if not all(name and tex for name, _, tex in pairs):
            raise InputError("--notation takes NAME=TEX, such as pos=m")
        notation = {name.strip(): tex.strip() for name, _, tex in pairs}
        if notation:
            from symtransfer.report.tex.notation import checked_notation

            checked_notation(notation)
        return notation


def _print(text: str) -> None:
    """A reader that stops early, as `head` does, changes neither the files nor the exit status."""
    try:
        print(text, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _summary(result: Result) -> str:
    from symtransfer.report import views
    from symtransfer.report.terminal import WIDTH, to_text

    terminal = sys.stdout.isatty()
    width = max(MIN_WIDTH, min(WIDTH, shutil.get_terminal_size().columns)) if terminal else WIDTH
    colour = terminal and not os.environ.get("NO_COLOR")
    return to_text(views.summary(result._record), colour=colour, width=width)
