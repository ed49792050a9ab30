"""Any answer, by its `answer_id`: the files that --out and --plot write, and its check."""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

from outplay import Result, Verdict, verify
from outplay.web.exchange import (
    DRAWING,
    Asked,
    AskedSearch,
    Bench,
    Extended,
    Typed,
    download,
    extended,
    gives,
)
from outplay.web.limits import SECONDS

router = APIRouter(prefix="/api/answers/{answer_id}", tags=["answers"])


class AskedFile(Asked):
    ending: str = Field(pattern=r"^\.[a-z]{1,8}$", description="Such as .json, .csv or .png.")
    plot: bool = Field(False, description="The figure, where the ending would give a print.")


class AskedCheck(AskedSearch):
    time_limit: Typed = SECONDS.most


@router.post("/file", response_class=Response)
def file(answer_id: str, asked: AskedFile, bench: Bench) -> Response:
    """What `save` writes for a file with this ending."""
    result = bench.answers.get(answer_id)
    with DRAWING:
        data = (
            Result.to_bytes(result, asked.ending) if asked.plot else result.to_bytes(asked.ending)
        )
    return download(data, f"answer{asked.ending}")


@router.post("/check", **gives(Verdict, search=True, valid=bool, proved=bool, summary=str))
async def check(answer_id: str, asked: AskedCheck, request: Request, bench: Bench) -> Response:
    """What `outplay check` says of it."""
    result = bench.answers.get(answer_id)

    def work(**search: Any) -> Extended:
        verdict = verify(result, **search)
        return extended(verdict, summary=verdict.summary)

    return await bench.search(request, "check", asked, work)
