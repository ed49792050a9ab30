"""A table gives the same cells however it was saved."""

import io
import zipfile
from fractions import Fraction

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import AmbiguousError, InputError, LimitError, OutplayError
from outplay.core.errors import Limit
from outplay.core.reading import Rejected
from outplay.files.read_table import at_most, read_table
from outplay.files.source import Source

CLEAN = "name,x,weight\nCafé,1.5,1200\nMühle,-0.25,30\nQuay,3,4\nPier,7.125,5\n"
NAMES = ["Café", "Mühle", "Quay", "Pier"]
XS = [1.5, -0.25, 3, 7.125]
WEIGHTS = [1200, 30, 4, 5]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SHEET = [["name", "x", "weight"], *zip(NAMES, XS, WEIGHTS, strict=True)]


def read(content, said=None, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return read_table(Source("t.csv", data, **said or {}), **options)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(list(row))
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


VARIANTS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "spaces": CLEAN.replace(",", "   "),
    "single spaces": CLEAN.replace(",", " "),
    "padded": CLEAN.replace(",", " , "),
    "declared separator": "sep=;\n" + EUROPEAN,
    "decimal commas": EUROPEAN,
    "grouped points": EUROPEAN.replace("1200", "1.200"),
    "grouped commas": CLEAN.replace("1200", '"1,200"'),
    "grouped spaces": EUROPEAN.replace("1200", "1\u202f200"),
    "true minus": CLEAN.replace("-", "−"),
    "negatives in brackets": CLEAN.replace("-0.25", "(0.25)"),
    "trailing minus": CLEAN.replace("-0.25", "0.25-"),
    "units": CLEAN.replace("weight\n", "weight\n,km,people\n"),
    "fenced": f"```csv\n{CLEAN}```\n",
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "title": "Sites, spring 2026\n\n" + EUROPEAN,
    "padded title": "Sites,,\nExported,2026-03-01,\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "upper case": CLEAN.replace("name,x,weight", "NAME, X ,Weight"),
    "totals": CLEAN + "Total,11.375,1239\n",
    "unlabelled totals": CLEAN + ",,1239\n",
    "footnote": CLEAN + "\nSource: a survey\n",
    "markdown": "| name | x | weight |\n|---|---|---|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in CLEAN.splitlines()[1:]),
    "workbook": workbook(Sites=SHEET),
    "workbook with notes": workbook(Notes=[["Read me"], ["Made in spring"]], Sites=SHEET, Empty=[]),
    "workbook with title": workbook(Sites=[["Sites"], [], *SHEET, ["Total", None, 1239]]),
}


@pytest.mark.parametrize("expect", [(), ("x", "weight")])
@pytest.mark.parametrize("variant", VARIANTS)
def test_every_way_of_saving_gives_the_same_table(variant, expect):
    table = read(VARIANTS[variant], expect=expect)
    assert table.columns[table.require("name")] == NAMES
    assert table.floats(table.require("x"))[0].tolist() == XS
    assert table.fractions(table.require("weight")) == (WEIGHTS, [])


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    table = read('Title\n\nname,x\n"two\nlines",1\n\nb,oops\nc,3\nTotal,4\n')
    assert table.rows == [4, 6, 7]
    assert table.fractions(1)[1] == [Rejected(6, "x: 'oops' is not a number")]
    assert table.set_aside == (Rejected(8, "a summary row"),)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("33,5\n20\n12,25\n", ["67/2", 20, "49/4"]),
        ("guess\n33,5\n12,25\n", ["67/2", "49/4"]),
        ("1,000,000\n250,000\n17\n", [10**6, 250_000, 17]),
        ("1 000 000\n250 000\n", [10**6, 250_000]),
        ("22.222\n5\n", ["22.222", 5]),
        ("1.000.000\n250.000\n", [10**6, 250_000]),
    ],
)
def test_a_bare_list_is_one_column(text, values):
    table = read(text, lone=True)
    assert table.width == 1
    assert table.fractions(0) == ([Fraction(value) for value in values], [])


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [("a;n\nx;1,234\ny;5\n", ",", "1.234"), ('a,n\nx,"1,234"\ny,5\n', ".", "1234")],
)
def test_a_number_in_doubt_names_the_option_that_settles_it(text, decimal, value):
    with pytest.raises(InputError, match=r"row 2: '1,234' could be .* `decimal"):
        read(text).fractions(1)
    assert read(text, {"decimal": decimal}).fractions(1)[0][0] == Fraction(value)


def test_one_comma_on_every_line_of_a_list_is_in_doubt():
    with pytest.raises(InputError, match="`separator"):
        read("1,33\n2,50\n", lone=True)
    assert read("1,33\n2,50\n", {"separator": ","}, lone=True).width == 2
    assert read("1,33\n2,50\n", {"decimal": ","}, lone=True).width == 1


def test_an_unquoted_decimal_comma_is_not_cut_short():
    table = read("name,guess\na,20\nb,33,5\nc,7\n")
    assert table.columns == [["a", "c"], ["20", "7"]]
    assert [row.row for row in table.set_aside] == [3]


def test_a_table_without_headings_keeps_its_first_row():
    table = read("0.1,0.2\n0.3,0.4\n")
    assert (table.header, table.rows) == (None, [1, 2])
    assert table.headed().header == ("0.1", "0.2")


def test_a_first_row_with_a_word_for_a_number_is_not_the_header():
    assert read("name,guess\na,fifty\nb,3\nc,4\n").header == ("name", "guess")


def test_max_is_a_player_unless_it_stands_under_a_total():
    assert read("name,n\na,1\nb,2\nMax,2\n").columns[0] == ["a", "b", "Max"]
    assert read("name,n\na,1\nb,2\nMean,1.5\nMax,2\n").columns[0] == ["a", "b"]


def test_quoted_lists_are_one_column():
    assert read('Deployment\n"1, 2, 97"\n"5, 5, 90"\n').columns == [["1, 2, 97", "5, 5, 90"]]


def test_names_above_a_doubtful_heading_are_reported():
    table = read("Owls\nOtters\nTeam\nHerons\n", expect=["team"], lone=True)
    assert [row.row for row in table.set_aside] == [1, 2]
    assert not read("League\n\nTeam\nHerons\nOwls\n", expect=["team"], lone=True).set_aside


def test_ids_stay_text():
    assert read('id,w\n060750101.00,1\n"=""007""",2\n').columns[0] == ["060750101.00", "007"]


@pytest.mark.parametrize(
    ("name", "encoding"), [("Łukasz", "cp1250"), ("Северная", "cp1251"), ("Zoë", "latin-1")]
)
def test_a_code_page_is_asked_for_and_never_guessed(name, encoding):
    data = f"name;n\nAl;1\n{name};2\n".encode(encoding)
    with pytest.raises(AmbiguousError, match=r'line 3 .*;2.*encoding="cp1252".*CSV UTF-8') as asked:
        read(data)
    assert (f"{name};2",) in [choice.examples for choice in asked.value.choices]
    assert read(data, {"encoding": encoding}).columns[0] == ["Al", name]


def test_a_byte_order_mark_outranks_the_encoding_given():
    assert read(CLEAN.encode("utf-8-sig"), {"encoding": "cp1252"}).columns[0] == NAMES
    assert read(CLEAN.encode("utf-16-be"), {"encoding": "utf-16-be"}).columns[0] == NAMES


@pytest.mark.parametrize("encoding", ["nonsense", "hex", "rot13", "zlib"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(InputError, match="not a known encoding"):
        read(CLEAN, {"encoding": encoding})


@pytest.mark.parametrize(
    ("footer", "rows"),
    [
        (";\nMean;28,95\nTarget;19,3\n", [7, 8]),
        ("Mean;28,95\nAim;19,3\n", [6, 7]),
        ("Target;19,3\n", [6]),
        (";29,0\n", [6]),
        ("\nSummary;\nAverage;30\n2/3 of the average;20\nWinner;Oak\n", [7, 8, 9, 10]),
        ("\nKeskiarvo;28,95\nTavoite;19,3\n", [7, 8]),
        ("\nCount;4\nGoal;19,3\n", [7, 8]),
        ("N;4\nMean;28,95\n", [6, 7]),
        ("Max;4\nMean;23,96\n", [7]),
        ("Total;7\nFir;8\n", []),
        ("\nFir;8\n", []),
    ],
)
def test_summary_rows_are_listed(footer, rows):
    table = read("Name;Guess\nAsh;33,3\nElm;50\nOak;22,5\nYew;10\n" + footer)
    assert [row.row for row in table.set_aside] == rows


@pytest.mark.parametrize("name", ["Target", "Total"])
def test_a_shop_may_be_named_like_a_summary(name):
    assert len(read(f"id,x,y\nCorner,1,2\nMall,3,4\n{name},5,6\n")) == 3


def test_a_row_with_a_time_stamp_is_an_entry_whatever_its_name():
    rows = [f"2026-03-01 10:46:5{k},{name},{k}\n" for k, name in enumerate(["Al", "Bo", "Average"])]
    assert len(read("Timestamp,Name,Guess\n" + "".join(rows))) == 3


def test_a_cell_may_hold_a_detailed_outline():
    assert len(read(f'id,wkt,n\nA,"{"1 2, " * 50_000}",3\nB,x,4\n').columns[1][0]) > 200_000


def test_a_row_with_more_cells_than_the_header_is_listed_and_many_are_refused():
    assert [row.row for row in read("name;n\na;1\nb;2;x\nc;3;\n").set_aside] == [3]
    with pytest.raises(InputError, match=r"more cells than the header .* row 2, 4, 5"):
        read("name,guess\nAsh,33,3\nElm,50\nOak,20,9\nYew,20,1\n")


def test_a_large_table_is_vetted_by_its_rows_under_the_headings():
    text = "Our club\r\n\r\nname;guess\r\n" + f'"Zoë\r\n{"n" * 500}";12\r\n;\r\n' * 3000
    assert len(read(text, vet=at_most(Limit("entries", 3000)))) == 3000
    with pytest.raises(LimitError, match="too many entries: 3,000, and the limit is 2,999"):
        read(text, vet=at_most(Limit("entries", 2999)))


def test_two_sheets_of_numbers_need_the_option():
    book = workbook(North=SHEET, South=SHEET[:3])
    with pytest.raises(InputError, match=r"'North' \(name, x, weight\), 'South' .* `sheet`"):
        read(book)
    assert len(read(book, {"sheet": "south"})) == 2


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (" \n\n", "is empty"),
        (",,\n,,\n", "is empty"),
        ("sep=,\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01\x02", "not a text file"),
        (b"PK\x03\x04 and no more", "not a workbook"),
        ('a,b\n1,"2\n3,4\n', "row 2: a quote is not closed"),
    ],
)
def test_what_is_no_table_is_refused(content, words):
    with pytest.raises(InputError, match=words):
        read(content)


def test_two_columns_of_one_name_are_refused():
    with pytest.raises(InputError, match="2 columns named 'x'"):
        read("x,X ,x\n1,2,3\n").find("x")


def test_limits():
    with pytest.raises(LimitError, match="rows"):
        read("1\n" * 5_000_001)
    with pytest.raises(LimitError, match="columns"):
        read("1," * 30_000)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", '<c r="XFD1048576"><v>1</v></c>')
    with pytest.raises(LimitError, match="cells"):
        read(buffer.getvalue())


PIECES = [*',;\t|" \n\n\r.-=e', "1", "23", "456", "x", "Total", "sep=", "nan", "é", "²", "٣"]
MESSY = st.lists(st.sampled_from(PIECES), max_size=60).map("".join).map(str.encode)


@given(MESSY | st.binary(max_size=80), st.booleans())
def test_fuzz_raises_only_our_error(content, lone):
    try:
        table = read(content, lone=lone, expect=("x",))
        for column in range(table.width):
            exact, rejected = table.fractions(column)
            assert len(exact) == len(table.floats(column)[0]) == len(table)
            assert exact.count(None) == len(rejected)
    except OutplayError as error:
        assert "t.csv" in str(error)
