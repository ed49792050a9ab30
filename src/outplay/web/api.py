"""The JSON routes put together, with those that belong to no one game."""

from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from outplay import InputError, OutplayError, __version__
from outplay.errors import Limit
from outplay.web import limits
from outplay.web.exchange import Bench, Workbench
from outplay.web.folder import Folder
from outplay.web.guard import UPLOAD_PATH
from outplay.web.refusals import Missing, refusal
from outplay.web.routes import answers, blotto, grid, guess, market, puzzles, tournament, voronoi
from outplay.web.schemas import Refusal
from outplay.web.searches import STREAM, Searches

_DESCRIPTION = f"""Each route answers with the keys that its command prints with `--json`.

Send `Accept: {STREAM}` to a search to get one JSON object a line: `search` (its id, to stop it
with), then `progress` a few times a second, then `answer` or `error`."""
_BYTES = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}

router = APIRouter(tags=["workbench"])


class Uploaded(BaseModel):
    id: str


@router.post(UPLOAD_PATH, openapi_extra=_BYTES)
async def upload(request: Request, bench: Bench) -> Uploaded:
    """Hold a file in memory, for other routes to name by its id. They say 410 once it is gone."""
    return Uploaded(id=await run_in_threadpool(bench.uploads.add, await request.body()))


@router.get("/api/searches")
async def running(bench: Bench) -> list[str]:
    """The ids of the searches that are running."""
    return [search.id for search in bench.searches.running()]


@router.post("/api/searches/{search}/stop")
async def stop(search: str, bench: Bench) -> dict[str, bool]:
    """Stop a search, which then answers with its best so far. It may have ended already."""
    found = [running for running in bench.searches.running() if running.id == search]
    for running in found:
        running.control.stop()
    return {"stopped": bool(found)}


@router.get("/api/limits")
async def stated_limits() -> dict[str, dict[str, Any]]:
    """The workbench's own limits."""
    return {
        name.lower(): {"what": limit.what, "most": limit.most}
        for name, limit in vars(limits).items()
        if isinstance(limit, Limit)
    }


def create_api(folder: Folder, searches: Searches, *, warm: bool) -> FastAPI:
    """With `warm` it starts on the puzzles, which compiles the kernels that pages need first."""
    api = FastAPI(
        title="outplay workbench",
        version=__version__,
        description=_DESCRIPTION,
        docs_url=None,  # Both of FastAPI's viewers load their scripts from the network.
        redoc_url=None,
        responses={"4XX": {"model": Refusal, "description": "Refused."}},
        generate_unique_id_function=lambda route: f"{route.tags[0]}_{route.name}",
    )
    api.state.workbench = Workbench(folder, searches)
    api.include_router(router)
    for game in (answers, puzzles, voronoi, tournament, blotto, guess, grid, market):
        api.include_router(game.router)
    for kind in (OutplayError, MemoryError, RequestValidationError, HTTPException):
        api.add_exception_handler(kind, _refuse)
    if warm:
        puzzles.start(folder)
    return api


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        field = next((part for part in fault["loc"][1:] if isinstance(part, str)), None)
        cause = fault["msg"][:1].lower() + fault["msg"][1:]
        error = InputError(f"{field or 'the request'}: {cause}", field)
    elif isinstance(error, HTTPException) and error.status_code in (404, 405):
        error = Missing(f"the workbench has no route {request.method} {request.url.path}")
    elif isinstance(error, HTTPException):
        error = InputError("the request is not JSON that can be read")
    return refusal(error)
