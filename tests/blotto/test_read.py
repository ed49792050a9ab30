from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outplay.core.errors import InputError, OutplayError
from tests.blotto.cases import field_of

CLEAN = [[20, 30, 50], [0, 1, 99]]
FORMS = {
    "bare": "20,30,50\n0,1,99",
    "spaces": "20 30 50\n0 1 99",
    "any order": "Castle 3,Name,castle_1,Why,CASTLE 2\n50,A,20,x,30\n99,B,0,7,1",
    "numbers for headings": "1,2,3\n20,30,50\n0,1,99",
    "numbers and a name": "Name,3,1,2\nA,50,20,30\nB,99,0,1",
    "letters": "c2,c1,c3,age\n30,20,50,31\n1,0,99,45",
    "towns": "Timestamp,York,Leeds,Hull,Total\n2025-03-01 18:00,20,30,50,100\n"
    "2025-03-01 18:01,0,1,99,100",
    "serial numbers": "#,York,Leeds,Hull\n1,20,30,50\n2,0,1,99",
    "questions": "Send 100 soldiers [Castle 1],Send 100 soldiers [Castle 2],Send 100 soldiers "
    "[Castle 3],Why castle 1?\n20,30,50,no idea\n0,1,99,",
    "worths in headings": "Castle 1 (5 points);Castle 2 (5 points);Castle 3 (9 points)\n"
    "20,0;30;50\n0;1;99",
    "one cell": 'Timestamp,Name,Answer\n1/3/2025 18:00,A,"20, 30, 50"\n1/3/2025 18:01,B,0 1 99',
    "one cell in brackets": 'Date,Age,Plan\n2025-03-01,31,"[20,30,50]"\n2025-03-02,45,(0;1;99)',
    "one cell without spaces": 'Name,Deployment\nA,"20,30,50"\nB,0-1-99',
    "only lists": "deployment\n20,30,50\n0,1,99",
    "bare lists in brackets": "(20, 30, 50)\n(0, 1, 99)",
    "only quoted lists": 'Deployment\n"20, 30, 50"\n"0, 1, 99"',
    "saved standings": "rank,row,name,wins,ties,losses,score,Castle 1,Castle 2,Castle 3\n"
    "1,2,,1,0,0,1.0,20,30,50\n2,3,,0,0,1,0.0,0,1,99",
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(form):
    field = field_of(FORMS[form])
    assert (field.deployments.tolist(), field.rejected) == (CLEAN, ())


def test_names_rows_and_weights():
    field = field_of(
        "Timestamp,Who are you?,Castle 1,Castle 2,Weight\n9:00,A,1,99,2\n\n9:05,B,2,98,.5",
        weighted=True,
    )
    assert (field.names, field.rows.tolist(), field.weights.tolist()) == (
        ("A", "B"),
        [2, 4],
        [2, 0.5],
    )
    assert field_of("Castle 1,Castle 2,Why?\n1,99,luck").names is None


def test_columns_can_be_named():
    field = field_of("a,b,c,d\nx,1,7,99", columns=["d", "b"], name_column="c")
    assert (field.deployments.tolist(), field.names) == ([[99, 1]], ("7",))


def test_bad_rows():
    text = "Castle 1,Castle 2,weight\n1,99,1\n,100,1\nten,90,1\n-1,101,1\n.5,99.5,1\n9,9,1\n1,99,-1"
    reasons = [(row.row, row.reason) for row in field_of(text, weighted=True).rejected]
    words = ["blank", "'ten'", "negative", "fractional", "adds up to 18", "weight"]
    assert [row for row, _ in reasons] == [3, 4, 5, 6, 7, 8]
    assert all(word in reason for word, (_, reason) in zip(words, reasons, strict=True))


def test_bad_lists():
    good = "".join(f"{name},1 2 97\n" for name in "WXYZ")
    field = field_of(f"Name,Plan\n{good}B,50 50\nC,\nD,1 x 99\nE,1 -1 100")
    words = ["3 numbers", "blank", "'x'", "negative"]
    assert all(word in row.reason for word, row in zip(words, field.rejected, strict=True))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Castle 1,Castle 2,Castle 4\n1,1,98", "one column for each castle"),
        ("Name,Why\nA,b", "no columns of soldiers"),
        ("First,Second\n1 99,2 98", "`columns`"),
        ("Castle 1,Castle 2\n5,5\n4,6", "10 soldiers"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(InputError, match=words):
        field_of(text)


CELLS = st.sampled_from(
    [
        *("0", "1", "2", "50", "100", "-1", "0.5", "1e400", "9" * 500, "²", "٣", "nan", "", "x"),
        *("Castle 1", "Castle 2", "c1", "Name", "weight", '"50,50"', "50 50", "1/0", "9:30", "()"),
    ]
)


@settings(max_examples=4 * settings().max_examples)
@given(st.lists(st.lists(CELLS | st.text(max_size=4), max_size=4).map(",".join), max_size=5))
def test_fuzz_only_our_errors_come_out(lines):
    with suppress(OutplayError):
        assert (field_of("\n".join(lines)).deployments.sum(axis=1) == 100).all()
