"""Workbooks keep their types."""

import io
import zipfile
from fractions import Fraction

import openpyxl
import pytest
import xlwt

from outplay import InputError, Source
from outplay.files.read_table import read_table

ROWS = [["owner", "n"], ["Acorn", 22.125], [None, "33,5"], ["Beech", 0.22], ["Cedar", 7]]


def xlsx():
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active["B4"].number_format = "0.0%"
    book.active["B5"].number_format = '0"%"'
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet")
    for r, row in enumerate(ROWS):
        for c, value in enumerate(row):
            if value is not None:
                sheet.write(r, c, value, xlwt.easyxf(num_format_str="0%" if value == 0.22 else "0"))
    sheet.merged_ranges.append((1, 2, 0, 0))
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def ods():
    def cell(value):
        if value is None:
            return "<table:covered-table-cell/>"
        if isinstance(value, str):
            span = ' table:number-rows-spanned="2"' if value == "Acorn" else ""
            kind = f'office:value-type="string"{span}'
        else:
            kind = "percentage" if value == 0.22 else "float"
            kind = f'office:value-type="{kind}" office:value="{value}"'
        return f"<table:table-cell {kind}><text:p>{value}</text:p></table:table-cell>"

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return buffer.getvalue()


@pytest.mark.parametrize("decimal", [None, ","])
@pytest.mark.parametrize("make", [xlsx, xls, ods])
def test_numbers_merged_cells_and_percentages(make, decimal):
    table = read_table(Source("book", make(), decimal=decimal))
    assert table.columns[0] == ["Acorn", "Acorn", "Beech", "Cedar"]
    values, rejected = table.fractions(1)
    assert values == [Fraction("22.125"), Fraction("33.5"), None, 7]
    assert [(fault.row, "'22%'" in fault.reason) for fault in rejected] == [(4, True)]
    assert table.floats(1)[0][0] == 22.125


def test_a_merged_title_is_no_header():
    book = openpyxl.Workbook()
    for row in [["Our class"], ["who", "n"], ["Al", 1], ["Bo", 2]]:
        book.active.append(row)
    book.active.merge_cells("A1:B1")
    book.save(buffer := io.BytesIO())
    assert read_table(Source("book", buffer.getvalue())).header == ("who", "n")


def test_a_name_after_the_file_picks_its_sheet(tmp_path):
    book = openpyxl.Workbook()
    for title, value in (("Week #1", 1), ("Week #2", 2)):
        sheet = book.create_sheet(title)
        sheet.append(["n"])
        sheet.append([value])
    book.save(tmp_path / "term #3.xlsx")
    source = Source.open(tmp_path / "term #3.xlsx#Week #2", sheet="Week #1")
    assert read_table(source).columns == [["2"]]
    (tmp_path / "a.csv").write_text("n\n1\n")
    with pytest.raises(InputError, match="has no sheets"):
        Source.open(tmp_path / "a.csv#Week")
