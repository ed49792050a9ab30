"""A file for each round, and numbers whose decimal mark is in doubt."""

import pytest

import outplay
from outplay import AmbiguousError, InputError, Source, blotto

HEAD = "Name,Castle 1,Castle 2\n"
FIRST = Source.from_text(HEAD + "Ash,60,40\nElm,30,70\nYew,5,5", "round-2.csv")
LAST = Source.from_text(HEAD + "Ash,0,100\nElm,30,70", "round-10.csv")


def test_each_file_is_a_round_in_the_order_of_their_names():
    found = blotto.score([LAST, FIRST])
    assert [(each.group, each.winner.name) for each in found.groups] == [
        ({"round": "2"}, "Elm"),
        ({"round": "10"}, "Ash"),
    ]
    ((row, reason, name),) = (vars(fault).values() for fault in found.rejected)
    assert (row, reason, name) == (4, "adds up to 10, not 100 (in round-2.csv)", "Yew")
    assert outplay.verify(found).valid


def test_the_command_takes_a_file_for_each_round(cli, tmp_path):
    paths = [tmp_path / "spring.csv", tmp_path / "autumn.csv"]
    for path, source in zip(paths, (FIRST, LAST), strict=True):
        path.write_bytes(source.data)
    groups = cli("blotto", "score", *map(str, paths), "--json").json["groups"]
    assert [(g["group"]["round"], g["standings"][0]["name"]) for g in groups] == [
        ("1", "Elm"),
        ("2", "Ash"),
    ]


def test_one_round_is_picked_or_all_are_pooled():
    assert len(blotto.io.read_field([FIRST, LAST], round="all")) == 4
    assert blotto.io.read_field([FIRST, LAST], round=10).deployments[0].tolist() == [0, 100]
    with pytest.raises(AmbiguousError, match=r"the files hold the rounds '2'.*'10'"):
        blotto.reply([FIRST, LAST])


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (FIRST, "round-2.csv is given twice"),
        (Source.from_text("50,25,25\n1,1,98", "wide.csv"), "1,2 in round-2.csv, but 1,2,3 in wide"),
        (Source.from_text("Round," + HEAD + "1,Oak,1,99", "own.csv"), "both hold round '1'"),
    ],
)
def test_files_that_are_no_rounds_of_one_contest_are_refused(other, cause):
    with pytest.raises(InputError, match=cause):
        blotto.score([FIRST, other])


@pytest.mark.parametrize("head", [HEAD, "Name,York,Hull\n"])
def test_a_doubtful_mark_is_asked_about_only_if_it_could_be_legal(head):
    rows = head + 'Ash,60,40\nElm,30,70\nYew,"1,000",'
    found = blotto.score(Source.from_text(rows + "5"))
    assert (found.entries, [fault.name for fault in found.rejected]) == (2, ["Yew"])
    with pytest.raises(AmbiguousError, match="row 4: '1,000' could be"):
        blotto.score(Source.from_text(rows + "99"))
