"""The HTTP routes, their refusals, and the page for holding a dialogue."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from clausewise.errors import ClausewiseError
from clausewise.limits import QUESTION_CHARACTERS
from model.bundle import RulebookReader
from pipelines.report.page import filled_page
from pipelines.report.rulebook import RULE_SCRIPTS
from pipelines.serve import schemas
from pipelines.serve.editing import Editor, editing_routes
from pipelines.serve.rulebook_file import Conflict
from pipelines.serve.service import BadField, Service, report_crash
from pipelines.serve.worker import Busy, Worker

MOST_BODY_BYTES = 2_000_000
OWN_HOSTS = ("127.0.0.1", "localhost", "::1")
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"description": f"The body has over {MOST_BODY_BYTES:,} bytes."},
    503: {"description": "Too many requests are waiting. Try again."},
}


def make_app(service: Service, worker: Worker, editor: Editor | None = None) -> FastAPI:
    """Return the app. With an `editor`, it also has /edit, and serves only its own pages on this machine."""
    # FastAPI's own pages would load their scripts from other hosts.
    app = FastAPI(title="Clausewise", version=version("clausewise"), docs_url=None, redoc_url=None)
    content = {"has_rules": isinstance(service.reader, RulebookReader), "can_edit": bool(editor)}
    page = filled_page("ask.html", [*RULE_SCRIPTS, "requests.js", "ask.js"], is_served=True, data=content)

    async def run(work: Callable[..., Any], *arguments: Any) -> Any:
        def with_current_rules() -> Any:
            if editor:
                editor.update(service)
            return work(*arguments)

        return await worker.run(with_current_rules)

    @app.post("/answer", response_model=schemas.Answer, responses=_REFUSALS)
    async def answer(request: schemas.AnswerRequest) -> Response:
        """Answer a question, or ask the next follow-up question. Each request carries its whole dialogue."""
        return JSONResponse(await run(service.answer, request))

    @app.post("/screen", response_model=schemas.Screening, responses=_REFUSALS)
    async def screen(request: schemas.ScreenRequest) -> Response:
        """Go through all of a rulebook's rules for one person."""
        return JSONResponse(await run(service.screen, request))

    @app.get("/rules", responses={503: _REFUSALS[503]})
    async def rules(
        search: Annotated[str, Query(max_length=QUESTION_CHARACTERS)] = "",
        limit: Annotated[int | None, Query(ge=1)] = None,
    ) -> list[schemas.Rule]:
        """List the rules, or with a `search`, the best matches first."""
        return await run(service.rules, search, limit)

    @app.get("/health")
    async def health() -> schemas.Health:
        """Say that the server is ready. This never waits in the queue."""
        return schemas.Health(reader=service.reader.description["reader"])

    @app.get("/", include_in_schema=False)
    async def dialogue_page() -> HTMLResponse:
        return HTMLResponse(page)

    app.add_exception_handler(RequestValidationError, _invalid)
    app.add_exception_handler(ClausewiseError, _refused)
    app.add_exception_handler(Busy, _busy)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MOST_BODY_BYTES)
    app.add_middleware(_Quiet)
    if editor:
        app.include_router(editing_routes(editor, worker))
        app.middleware("http")(_own_pages_only)
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=[*OWN_HOSTS, "[::1]"], www_redirect=False)
    return app


def _problem(status: int, *faults: dict[str, Any], **headers: str) -> Response:
    return JSONResponse({"detail": faults}, status, headers)


def _invalid(request: Request, error: Any) -> Response:
    """FastAPI's form, without the input, which may be large or not suit JSON."""

    def plain(part: str | int) -> str | int:
        return part.encode(errors="replace").decode() if isinstance(part, str) else part

    faults = [{"loc": list(map(plain, e["loc"])), "msg": e["msg"], "type": e["type"]} for e in error.errors()]
    return _problem(422, *faults[:20])


def _refused(request: Request, error: Exception) -> Response:
    place = ["body", error.field] if isinstance(error, BadField) else ["body"]
    return _problem(409 if isinstance(error, Conflict) else 422, {"loc": place, "msg": str(error), "type": "refused"})


def _busy(request: Request, error: Exception) -> Response:
    fault = {"loc": [], "msg": "Too many requests are waiting. Try again in a moment.", "type": "busy"}
    return _problem(503, fault, **{"Retry-After": "1"})


class _Quiet:
    """Keeps a crash's message from the server's own log."""

    def __init__(self, app: Any) -> None:
        self._app = app

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await self._app(scope, receive, send)
        except Exception as error:
            report_crash(error)
            await _problem(500, {"loc": [], "msg": "The server failed.", "type": "crash"})(scope, receive, send)


async def _own_pages_only(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    """Any site that the user has open could otherwise send requests here, or frame the page and have it clicked."""
    own = f"http://{request.headers['host']}"
    is_link = request.method == "GET" and request.headers.get("sec-fetch-mode") == "navigate"
    is_foreign = request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not is_link
    if is_foreign or request.headers.get("origin", own) != own:
        return _problem(
            403, {"loc": ["header", "origin"], "msg": "Only this server's own pages may ask.", "type": "refused"}
        )
    response = await call_next(request)
    response.headers.update({"X-Frame-Options": "DENY", "Cache-Control": "no-store"})
    return response
