"""The text of a Word document."""

import re
from io import BytesIO
from zipfile import ZipFile

import docx
from docx.table import Table

from citations.text import inert, one_line
from tools.errors import Unreadable

LARGEST_UNPACKED_MEGABYTES = 200
MOST_PARAGRAPHS = 100_000
_PARAGRAPH = re.compile(rb"<w:p[ />]")


def docx_text(body: bytes) -> str:
    lines: list[str] = []
    try:
        if sum(item.file_size for item in ZipFile(BytesIO(body)).infolist()) > LARGEST_UNPACKED_MEGABYTES * 2**20:
            raise Unreadable(f"it is larger than {LARGEST_UNPACKED_MEGABYTES} MB")
        with ZipFile(BytesIO(body)).open("word/document.xml") as xml:
            blocks = iter(lambda: xml.read(2**20), b"")
            if sum(len(_PARAGRAPH.findall(block)) for block in blocks) > MOST_PARAGRAPHS:
                raise Unreadable(f"it has more than {MOST_PARAGRAPHS:,} paragraphs")
        document = docx.Document(BytesIO(body))
        for hidden in document.element.xpath("//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]"):
            hidden.getparent().remove(hidden)
        for block in document.iter_inner_content():
            if isinstance(block, Table):
                lines += [f"| {' | '.join(one_line(cell.text) for cell in row.cells)} |" for row in block.rows]
            else:
                lines.append(block.text)
    except Unreadable:
        raise
    except Exception as error:  # A damaged file can fail in the zip, the XML or the document model.
        raise Unreadable("the document is damaged or locked") from error
    return inert("\n".join(filter(None, lines)))
