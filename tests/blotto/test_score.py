import numpy as np
import pytest
from hypothesis import given

from outplay import blotto
from outplay.blotto._contest import round_robin
from outplay.core.errors import InputError, LimitError
from tests.blotto.cases import contests, random_field, real_contest
from tests.naive import blotto as naive

WINNER = (0, 0, 12, 1, 1, 23, 3, 3, 33, 24)
# Rows, legal entries, and the winner's row, deployment and record.
CONTESTS = {
    1: (1387, 1349, 294, (3, 5, 8, 10, 13, 1, 26, 30, 2, 2), (1132, 9, 207)),
    2: (932, 902, 2, (0, 1, 2, 16, 21, 3, 2, 1, 32, 22), (727, 5, 169)),
    3: (1466, 1321, 1028, WINNER, (967, 25, 328)),
    4: (1013, 938, 573, (0, 0, 0, 12, 19, 2, 3, 3, 35, 26), (779, 4, 154)),
    5: (963, 895, 655, (0, 0, 5, 7, 9, 11, 13, 2, 20, 1, 3, 27, 2), (682, 5, 207)),
}
AVERAGES = {
    1: "2.4759 3.2394 4.1875 6.8688 9.0882 12.9956 15.9096 18.8984 15.6449 10.6916",
    2: "2.8115 4.0155 5.6973 7.9412 10.2073 11.8459 14.2295 17.2683 13.8337 12.1497",
    3: "1.9387 2.6593 4.0545 6.9182 9.1688 12.0091 13.5004 16.8902 17.3111 15.5496",
    4: "2.2356 2.7612 4.1578 6.1386 8.2846 11.7836 12.8092 15.5288 18.0746 18.226",
    5: "1.3017 1.5899 2.1318 3.0916 4.5196 5.6972 7.505 9.1117 10.3162 14.3587 14.4637 "
    "14.0939 11.819",
}


def record(line):
    return line.wins, line.ties, line.losses


@pytest.mark.parametrize("number", CONTESTS)
def test_real_contests(data, number):
    rows, legal, row, deployment, wins = CONTESTS[number]
    standings = blotto.score(real_contest(data, number))
    winner = standings.winner
    assert (standings.entries, len(standings.rejected)) == (legal, rows - legal)
    assert (winner.rank, winner.row, winner.deployment, record(winner)) == (
        1,
        row,
        deployment,
        wins,
    )
    assert standings.average == pytest.approx(list(map(float, AVERAGES[number].split())), abs=5e-5)


@pytest.mark.parametrize(
    ("number", "deployment", "rank"),
    [
        (2, (0, 6, 7, 12, 12, 21, 3, 32, 3, 4), 392),
        (3, (0, 0, 12, 0, 2, 23, 4, 5, 32, 22), 13),
        (4, (0, 5, 7, 2, 2, 22, 2, 22, 33, 5), 85),
    ],
)
def test_best_replies_in_the_next_contest(data, number, deployment, rank):
    assert blotto.score(real_contest(data, number), deployment).challenger.rank == rank


@given(contests())
def test_standings_match_brute_force(contest):
    standings = blotto.score(contest.field, **contest.rules).standings
    records = naive.round_robin(contest.field, contest.worths)
    scores = [wins + ties / 2 for wins, ties, _ in records]
    assert [line.row - 1 for line in standings] == np.argsort(
        -np.array(scores), stable=True
    ).tolist()
    for line in standings:
        assert record(line) == records[line.row - 1]
        assert line.rank == 1 + sum(score > line.score for score in scores)


@given(contests())
def test_a_challenger_fares_as_if_it_had_entered(contest):
    newcomer = contest.everything[len(contest.everything) // 2]
    challenger = blotto.score(contest.field, newcomer, **contest.rules).challenger
    entered = blotto.score([*contest.field, newcomer], **contest.rules).standings
    line = max(entered, key=lambda line: line.row)
    assert (challenger.rank, record(challenger)) == (line.rank, record(line))


@given(contests())
def test_table_of_outcomes(contest):
    ours = contest.everything[:9]
    table = round_robin.outcomes(np.array(ours), np.array(contest.field), contest.worths)
    assert (table == naive.payoffs(ours, contest.field, contest.worths, "wins")).all()


@pytest.mark.parametrize(
    ("soldiers", "worths"), [(127, [100, 20, 7]), (128, [99, 20, 9]), (10**9, [1, 1, 1])]
)
def test_blocks_and_widths(monkeypatch, soldiers, worths):
    monkeypatch.setattr(round_robin, "_BLOCK", 16)
    monkeypatch.setattr(round_robin, "_CASTLES_AT_A_TIME", 4000)
    field = [*random_field(70, 3, soldiers).tolist(), [soldiers, 0, 0], [0, 0, 0]]
    wins, losses = round_robin.round_robin(np.array(field), worths)
    assert list(zip(wins, 71 - wins - losses, losses, strict=True)) == naive.round_robin(
        field, worths
    )


def test_bad_rows_are_listed_and_duplicates_are_entrants():
    field = [[5, 5], [5, 6], [-1, 11], [4.5, 5.5], [None, 10], ["ten", 0], [5, 5], [np.nan, 1]]
    standings = blotto.score(field, soldiers=10)
    reasons = {rejected.row: rejected.reason for rejected in standings.rejected}
    assert list(reasons) == [2, 3, 4, 5, 6, 8]
    for row, word in {2: "adds up to 11", 3: "negative", 4: "fractional", 6: "'ten'"}.items():
        assert word in reasons[row]
    assert [(line.rank, line.row, line.ties) for line in standings.standings] == [
        (1, 1, 1),
        (1, 7, 1),
    ]


def test_unused_soldiers():
    field = [[1, 2], [5, 5], [6, 5]]
    assert blotto.score(field, soldiers=10).entries == 1
    assert blotto.score(field, soldiers=10, allow_unused=True).entries == 2


def test_fractional_worths_tie_exactly():
    standings = blotto.score([[2, 2, 0], [0, 0, 4]], soldiers=4, castles=[0.1, 0.2, 0.3])
    assert record(standings.winner) == (0, 1, 0)


def test_match():
    played = blotto.match(WINNER, (2, 3, 4, 7, 9, 12, 13, 17, 17, 16))
    assert (played.outcome, played.points, played.rival_points) == ("won", 28, 27)
    assert [battle.castle for battle in played.battles if battle.outcome == "won"] == [3, 6, 9, 10]
    assert blotto.match([1, 2, 3], [2, 1, 3]).points == 3.5
    assert blotto.match([1, 2, 3], [2, 1, 3], ties="void").points == 2


@pytest.mark.parametrize(
    ("field", "options", "words"),
    [
        ([], {}, "at least one"),
        ([[1, 2], [3]], {}, "one length"),
        ([[1, 2]], {}, "`soldiers`"),
        ([[50, 50]], {"castles": [1, 2, 3]}, "3 worths"),
        ([[50, 50]], {"castles": [1, -2]}, "castles must be"),
        ([[50, 50]], {"castles": 2}, "a number for each castle"),
        ([[50, 50]], {"soldiers": float("nan")}, "soldiers"),
        ([[50, 50]], {"ties": "coin"}, "split or void"),
        ([[50, 50]], {"names": "ab"}, "2 names"),
        ([[50, 50]], {"deployment": [50, 51]}, "adds up to 101"),
    ],
)
def test_refusals(field, options, words):
    with pytest.raises(InputError, match=words):
        blotto.score(field, **options)


def test_limits():
    with pytest.raises(LimitError):
        blotto.score(np.broadcast_to(50, (10**8, 2)))
    with pytest.raises(LimitError):
        blotto.score([[50, 50]], castles=range(10**12))
