"""A rate, for the terminal."""

from symtransfer.kernel.finding import Record
from symtransfer.report.document import Block, Fields, Paragraph, Styled, Text


def summary(record: Record) -> list[Block]:
    return [
        Paragraph((Styled(record["verdict"], "verdict"), ": ", record["claim"])),
        Fields([("leading term", headline(record))]),
    ]


def headline(record: Record) -> Text:
    return record["leading"] or record["order"] or record["reason"] or ""
