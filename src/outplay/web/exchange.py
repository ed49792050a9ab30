"""What all routes share: files in requests, the shape of answers, and the workbench's state."""

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, NamedTuple, TypeAlias

from fastapi import Depends, Request, Response
from pydantic import BaseModel, ConfigDict, Field, StrictFloat, StrictInt

from outplay import Control, InputError, Result, Source
from outplay.io import Reading
from outplay.text import as_float
from outplay.web.answers import Answers
from outplay.web.folder import Folder
from outplay.web.limits import SECONDS
from outplay.web.schemas import gives as gives
from outplay.web.searches import Searches, json_response
from outplay.web.uploads import Uploads

Typed: TypeAlias = StrictInt | StrictFloat | str
"""A number, or one as it was typed (`2/3`, `1e9`): the games check it, in their own words."""

DRAWING = threading.Lock()  # Matplotlib is not safe on several threads.


class Asked(BaseModel):
    """The body of a request. Its keys are the command's options."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class File(Asked):
    """A file: its `text`, or the `id` that /api/files gave it. The rest settle doubts."""

    name: str = Field("the text", max_length=255)
    text: str | None = None
    id: str | None = None
    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None


class AskedSearch(Asked):
    time_limit: Typed = Field(60, description=f"Seconds, at most {SECONDS.most}.")


class Extended(NamedTuple):
    """A result, with further keys for the page."""

    result: Result
    keys: Mapping[str, Any]


def extended(result: Result, **keys: Any) -> Extended:
    return Extended(result, keys)


Found: TypeAlias = Result | Extended | Mapping[str, Any]


class _Heading(Result):
    """A result with nothing but the keys that every answer has."""

    command = ""


@dataclass(frozen=True)
class Workbench:
    """What lasts from one request to the next."""

    folder: Folder
    searches: Searches
    uploads: Uploads = field(default_factory=Uploads)
    answers: Answers = field(default_factory=Answers)

    def source(self, file: File) -> Source:
        """The file, with all that the request says of it."""
        if (file.text is None) == (file.id is None):
            raise InputError(f"{file.name}: give either its text or the id of its upload")
        said = file.model_dump(include={"sheet", "separator", "decimal"})
        if file.id is None:
            return replace(Source.from_text(file.text or "", file.name), **said)
        return Source(file.name, self.uploads.get(file.id, file.name), file.encoding, **said)

    def answer(self, command: str, work: Callable[[], Found]) -> Response:
        """Answer with `work()`, as `outplay COMMAND --json` would."""
        return json_response(self.document(command, work))

    def document(self, command: str, work: Callable[[], Found]) -> dict[str, Any]:
        """The body of an answer. A mapping gives its `Reading`, if it has one, under `read`."""
        began = time.monotonic()
        found = work()
        found = extended(found) if isinstance(found, Result) else found
        if isinstance(found, Extended):
            result, keys = found.result, {**found.keys, "answer_id": self.answers.add(found.result)}
        else:
            read = found["read"] if isinstance(found.get("read"), Reading) else Reading()
            result, keys = _Heading(read=read, seconds=time.monotonic() - began), dict(found)
        how = {"read_lines": result.read.lines(), "previews": result.read.previews}
        return result.to_document() | how | keys | {"command": command}

    async def search(
        self, request: Request, command: str, asked: AskedSearch, work: Callable[..., Any]
    ) -> Response:
        """Answer with `work(time_limit=, control=)`, run where it can be watched and stopped."""
        time_limit = as_float(asked.time_limit, "time_limit", 0)
        SECONDS.enforce(time_limit, "time_limit")

        def run(control: Control) -> dict[str, Any]:
            return self.document(command, lambda: work(time_limit=time_limit, control=control))

        return await self.searches.answer(request, run)


async def _workbench(request: Request) -> Workbench:
    workbench: Workbench = request.app.state.workbench
    return workbench


Bench: TypeAlias = Annotated[Workbench, Depends(_workbench)]


def download(data: bytes, name: str) -> Response:
    """A file to be saved, never shown as one of the site's own pages."""
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(data, headers=headers, media_type="application/octet-stream")
