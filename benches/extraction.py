"""A folder of PDFs, added to an empty store, beside PDFium's plain text of the same files on one core."""

import shutil
import sys
from collections.abc import Iterator

from harness import Bench, Row, Run, growth, median, run

PDFIUM = """
import pathlib, sys, pypdfium2
for path in pathlib.Path(sys.argv[1]).iterdir():
    [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]
"""


def rows(bench: Bench) -> Iterator[Row]:
    def measure(copies: int, repeats: int) -> tuple[Run, Run]:
        folder = bench.folder()
        for original in (bench.shared / "data/journal-pdfs").glob("*.pdf"):
            for copy in range(copies):
                shutil.copy(original, folder / f"{copy}-{original.name}")
        ours = median([run([bench.citance, "graph", "add", folder], bench.home()) for _ in range(repeats)])
        return ours, median([run([sys.executable, "-c", PDFIUM, folder]) for _ in range(repeats)])

    (one, theirs), (ten, _) = measure(1, 3), measure(10, 1)
    reference = f"PDFium: {theirs.seconds:.2f} s, so {one.seconds / theirs.seconds:.1f} times its time"
    yield Row("A folder of 18 PDFs", str(one), f"{reference}. Ten times the files: {growth(one, ten)}")
