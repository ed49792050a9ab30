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
