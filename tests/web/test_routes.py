"""What all routes share: their description, and the shape of a refusal."""


def test_openapi_describes_requests_and_answers(api):
    described = api.get("/openapi.json").json()
    route = described["paths"]["/api/voronoi/reply"]["post"]
    answers = route["responses"]["200"]["content"]
    name = answers["application/json"]["schema"]["$ref"].rpartition("/")[2]
    assert {"value", "status", "site"} <= set(
        described["components"]["schemas"][name]["properties"]
    )
    assert (
        "application/x-ndjson" in answers and "requestBody" in route and "4XX" in route["responses"]
    )


def test_malformed_requests_are_refused_in_the_same_shape(api):
    assert api.refusal("grid/count")["field"] == "size"
    assert api.refusal("grid/count", size="2x2", colors=2)["field"] == "colors"
    assert api.refusal("grid/nothing", 404)["field"] is None
    assert api.refusal("guess/score", 410, file={"id": "0"})["field"] == "file"
    for body in (b"{", b"\xff", b"[" * 100_000, b'{"sites": [[NaN, 0]]}'):
        response = api.post(
            "/api/voronoi/score", content=body, headers={"content-type": "application/json"}
        )
        assert response.status_code == 400 and response.json()["error"]


def test_a_doubt_is_a_refusal_with_choices(api):
    file = {"id": api.post("/api/files", content=b"name,guess\nZo\xeb,1\nB,2").json()["id"]}
    refused = api.refusal("guess/score", file=file)
    assert (refused["field"], refused["parameter"]) == ("file", "encoding")
    assert refused["choices"][0] == {"value": "cp1252", "examples": ["Zoë,1"]}
    assert "--" not in refused["error"]
    found = api.ask("guess/score", file=file | {"encoding": "cp1252"})
    assert found["names"] == ["Zoë"] and "'guess'" in found["read_lines"][0]
