from html.parser import HTMLParser

import pytest

from outplay import guess
from outplay.files.source import Source
from outplay.guess.io import read_guesses

OTREE = "participant.code,session.code,g.1.player.guess\n"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text += data


def test_the_report_stands_alone_and_names_stay_text(cli, tmp_path):
    name, file = "<script>alert(1)</script> $x^$", tmp_path / "report.html"
    label = "--><script>$^$"
    text = f"round,name,guess\n{label},{name},20\n{label},Oak,50\n2,Oak,9\n2,<img src=x>,<b>\n"
    cli("guess", "score", "-", "--report", file, "--title", name, "--full-list", stdin=text)
    page = Page(file.read_text(encoding="utf-8"))
    assert not {"script", "img", "b", "link"} & set(page.tags)
    assert page.tags.count("svg") == 6
    assert all(link.startswith("#") for link in page.links)
    assert page.text.count(name) >= 3
    assert "Bosch-Domènech" in page.text


def test_a_report_without_levels():
    page = Page(guess.report(guess.score([10, 20, 60], factor=1)))
    assert "row 2" in page.text
    assert page.tags.count("svg") == 2


def test_the_report_names_only_the_winners_unless_asked():
    outcome = guess.score([10, 20, 60.125], names=["Ash", "Beech", "Cedar"])
    short, full = (Page(guess.report(outcome, full_list=full)).text for full in (False, True))
    assert "Beech" in short and "Cedar" not in short and "60.125" not in short
    assert "Cedar" in full and "60.125" in full


@pytest.mark.parametrize(
    ("sheet", "options", "secret"),
    [
        ("Email Address,Guess\nash@x.example,10\nelm@x.example,30\n", {}, "x.example"),
        ("Name,Guess\nAsh <ash@x.example>,10\nElm,30\nOak,oak@x.example\n", {}, "x.example"),
        ("Username,Guess\nqwertz,10\nelm,30\n", {}, "qwertz"),
        ("Your login code,Guess\nqwertz,10\nelm,30\n", {}, "qwertz"),
        ("Name,Guess\nAsh (s1234567),10\nElm,30\n", {}, "s1234567"),
        ("Name,Guess\nx7k2p9qa,10\nElm,30\n", {}, "x7k2p9qa"),
        ("Tutor,Guess\nt@x.example,10\nu@x.example,30\n", {"by": "Tutor"}, "x.example"),
        (OTREE + "qwertzui,s,10\nasdfghjk,s,30\n", {}, "qwertzui"),
        (OTREE + "a,qwertzui,10\nb,asdfghjk,30\n", {}, "qwertzui"),
    ],
)
def test_no_address_or_code_is_in_a_report(sheet, options, secret):
    outcome = guess.score(read_guesses(Source.from_text(sheet), **options), factor=1)
    assert secret in str(outcome.to_dict())
    assert secret not in guess.report(outcome, full_list=True)


@pytest.mark.parametrize("name", ["Team7", "Agent007", "Class2026", "R2D2", "Ash @ home", "4ever"])
def test_a_chosen_name_shows(name):
    assert guess.score([5], names=[name]).for_class().names == (name,)


def test_a_report_replaces_only_an_earlier_report(cli, tmp_path):
    file = tmp_path / "report.html"
    command = ("guess", "score", "-", "--factor", 1, "--report", file)
    assert [cli(*command, stdin="1\n2\n").status for _ in range(2)] == [0, 0]
    file.write_text("<!doctype html>my page")
    cli(*command, stdin="1\n2\n").refused("--replace")
    assert file.read_text() == "<!doctype html>my page"
