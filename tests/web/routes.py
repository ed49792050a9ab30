"""What every game's routes promise."""

import json
from importlib import import_module

from hypothesis import strategies as st
from pydantic import TypeAdapter

from outplay.errors import Limit
from outplay.web import limits

ODD = st.sampled_from(
    [None, True, -1, 0, 3, 0.5, 1e308, 10**30, "", " ", "x", "2x2", "1/0", "\ud800", [], [[]], {}]
    + [{"text": text} for text in ("", "1", "{}", "a,b\n1", "\ud800")]
)


def route_of(command):
    return "/".join(command.split()[:2])


def assert_same_as_command(api, cli, command, asked, keys):
    found, printed = api.ask(route_of(command), **asked), cli(*command.split(), "--json").json
    for key in ("format", "command", *keys.split()):
        assert found[key] == printed[key], key
    assert_described(route_of(command), found)


def assert_described(route, found):
    """The answer has the shape that /openapi.json gives for its route."""
    router = import_module(f"outplay.web.routes.{route.partition('/')[0]}").router
    (model,) = (each.response_model for each in router.routes if each.path == f"/api/{route}")
    TypeAdapter(model).validate_json(json.dumps(found), strict=True)


def assert_refused_as_command(api, cli, command, asked, field):
    """The words are the same, but for the way in which each face names an option."""
    refused = api.refusal(route_of(command), **asked)
    assert refused["field"] == field
    cli(*command.split()).refused(*refused["error"].split("`")[::2])


def assert_no_fault(api, route, asked):
    headers = {"content-type": "application/json"}
    assert api.post(f"/api/{route}", content=json.dumps(asked), headers=headers).status_code < 500


def assert_capped(api, monkeypatch, limit, route, asked):
    monkeypatch.setattr(limits, limit, Limit("things", 1))
    assert "too many things" in api.refusal(route, **asked)["error"]
