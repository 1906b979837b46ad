"""An Excel workbook: the table on the first sheet and its provenance on the second.

The XML is written directly because openpyxl is 12 times slower, even in its write-only mode: a
full sheet would take nearly a minute instead of a few seconds.
"""

import re
from collections.abc import Iterable, Iterator, Sized
from io import BytesIO
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from coterie.core.errors import InputError
from coterie.io.content import Content, name_texts, plain_values, write_pieces
from coterie.io.formats.xml_text import NOT_XML, XML_DECLARATION, xml_text
from coterie.io.plain_json import json_text

MAX_ROWS = 2**20 - 1  # below the header
MAX_CHARACTERS = 32_767

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_PARTS = {
    "worksheets/sheet1": "worksheet",
    "worksheets/sheet2": "worksheet",
    "sharedStrings": "sharedStrings",
    "styles": "styles",
}
# Style 1 has the number format Text, so that a name stays text even when its cell is edited.
_STYLES = (
    f'<styleSheet {_MAIN}><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="2"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
    '</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)
# Excel spells a control character as _x0007_, so text of that shape has its underscore spelt too.
_SPELT_OUT = re.compile(f"_(?=x[0-9A-Fa-f]{{4}}_)|{NOT_XML.pattern}")


def check_sheet_size(rows: Sized) -> None:
    if (count := len(rows)) > MAX_ROWS:
        raise InputError(
            f"A sheet holds {MAX_ROWS:,} rows, and this table has {count:,}. Write CSV or Parquet."
        )


def write_xlsx(content: Content, stream: BinaryIO) -> None:
    table = content.table
    check_sheet_size(range(table.n_rows))
    texts = name_texts(content.nodes)

    def text_cell(value: object) -> str:
        texts.append(value if isinstance(value, str) else json_text(value))
        return _text_cell(len(texts) - 1)

    columns = [map(_text_cell, plain_values(column)) for column in table.names.values()]
    columns += [map(_number_cell, plain_values(column)) for column in table.values.values()]
    for values, codes in table.texts.values():
        cells = ["/>" if value is None else text_cell(str(value)) for value in values]
        columns.append(map(cells.__getitem__, plain_values(codes)))
    header = [text_cell(title) for title in table.header]
    about = [[text_cell(key), text_cell(value)] for key, value in content.about.items()]
    parts = _package("edges" if content.result is None else "communities") | {
        "xl/worksheets/sheet1.xml": _sheet(header, zip(*columns, strict=True)),
        "xl/worksheets/sheet2.xml": _sheet(about[0], about[1:]),
        "xl/sharedStrings.xml": _shared_strings(texts),
    }
    buffer = BytesIO()  # a zip archive is written with seeks, which not every stream can follow
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in parts.items():
            with archive.open(name, "w") as part:
                part.write(XML_DECLARATION.encode())
                write_pieces(part, pieces)
    stream.write(buffer.getbuffer())


def _text_cell(position: int) -> str:
    return f' s="1" t="s"><v>{position}</v></c>'


def _number_cell(value: float | None) -> str:
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v></c>'
    return "/>" if value is None else f"><v>{value}</v></c>"


def _sheet(header: list[str], rows: Iterable[Iterable[str]]) -> Iterator[str]:
    cells = "".join(f'<c r="{_letters(at)}{{0}}"{{{at + 1}}}' for at in range(len(header)))
    row_text = f'<row r="{{0}}">{cells}</row>'.format
    yield f'<worksheet {_MAIN}><cols><col min="1" max="{len(header)}" width="18" customWidth="1"/>'
    yield "</cols><sheetData>" + row_text(1, *header)
    yield from (row_text(number, *row) for number, row in enumerate(rows, 2))
    yield "</sheetData></worksheet>"


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _shared_strings(texts: list[str]) -> Iterator[str]:
    yield f"<sst {_MAIN}>"
    for text in texts:
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"A cell holds {MAX_CHARACTERS:,} characters, and the name that starts "
                f"{text[:20]!r} is longer. Write CSV or Parquet."
            )
        spelt = _SPELT_OUT.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        yield f'<si><t xml:space="preserve">{xml_text(spelt)}</t></si>'
    yield "</sst>"


def _package(title: str) -> dict[str, Iterable[str]]:
    """The parts that say what the others are."""
    media = "application/vnd.openxmlformats-"
    types = [
        f'<Override PartName="/xl/{part}.xml" '
        f'ContentType="{media}officedocument.spreadsheetml.{kind}+xml"/>'
        for part, kind in {"workbook": "sheet.main", **_PARTS}.items()
    ]
    return {
        "[Content_Types].xml": [
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">',
            f'<Default Extension="rels" ContentType="{media}package.relationships+xml"/>',
            '<Default Extension="xml" ContentType="application/xml"/>',
            *types,
            "</Types>",
        ],
        "_rels/.rels": _relations({"xl/workbook": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": _relations(_PARTS),
        "xl/workbook.xml": [
            f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><sheets>',
            f'<sheet name="{title}" sheetId="1" r:id="rId1"/>',
            '<sheet name="about" sheetId="2" r:id="rId2"/></sheets></workbook>',
        ],
        "xl/styles.xml": [_STYLES],
    }


def _relations(parts: dict[str, str]) -> Iterator[str]:
    yield f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    for number, (part, kind) in enumerate(parts.items(), 1):
        yield f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{part}.xml"/>'
    yield "</Relationships>"
