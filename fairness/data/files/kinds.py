"""A file's format, told from its magic bytes and never from its name."""

import re
from typing import Literal

from fairness.errors import InputError

Format = Literal["text", "excel", "parquet", "dta", "sav", "sas7bdat", "xport"]

FORMATS = "CSV, TSV, Excel, Parquet, Stata, SPSS or SAS"
SIGNATURE_BYTES = 32

_TABLE_SIGNATURES: dict[Format, bytes] = {
    "excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "sav": rb"\$FL[23]",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
}
# Each pattern is long enough not to match a CSV header: "BM" alone would match "BMI,age".
_OTHER_SIGNATURES = {
    "a PDF document": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP|<svg\b"
    rb"|\0{3}.ftyp(hei|mif|avif)",
    "a saved R object": rb"RD[AX][23]\n|X\n\0{3}[\x02\x03]",
}


def format_of(start: bytes) -> Format:
    """The format of a file with these first bytes. Images, PDFs and R objects are refused."""
    for what, signature in _OTHER_SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            raise not_a_table(what)
    return next(
        (kind for kind, pattern in _TABLE_SIGNATURES.items() if re.match(pattern, start)), "text"
    )


def not_a_table(what: str) -> InputError:
    return InputError(f"The file is {what}, not a table. Save the data as {FORMATS}.")
