"""Rewrite every .tex file in this folder: `python derivations/regenerate.py`."""

from pathlib import Path

import symtransfer

FOLDER = Path(__file__).parent

# Each document is an audit: of which claim file, and of which of its claims.
DOCUMENTS: dict[str, tuple[str | Path, str | None]] = {
    "theorem-4.5": ("beyond-surrogates", "thm4.5*"),
    "theorem-4.6": ("beyond-surrogates", "thm4.6*"),
    "theorem-4.7": ("beyond-surrogates", "thm4.7*"),
    "sharp-constants": (FOLDER / "sharp-constants.toml", None),
    "beyond-surrogates": ("beyond-surrogates", None),
    "gao-zhou": ("gao-zhou", None),
}


def latex(name: str) -> bytes:
    claims, only = DOCUMENTS[name]
    return symtransfer.audit(claims, only=only).to_latex().encode()


if __name__ == "__main__":
    for name in DOCUMENTS:
        (FOLDER / f"{name}.tex").write_bytes(latex(name))
