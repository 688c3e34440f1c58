"""The app's own endpoints, beside Streamlit's. A request reaches only its own user's projects."""

import logging
from collections.abc import Callable, Mapping
from functools import partial

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from bearing_core.api.encoding import to_json
from bearing_core.api.signal import actions as signal_actions
from bearing_core.api.tune import actions
from bearing_core.api.tune.actions import Action, Answer
from bearing_core.arrays import digest_of
from bearing_core.errors import BearingLensError
from bearing_core.export.bundling import bundled_module
from bearing_core.lessons import frames, student_tasks
from bearing_core.server.request_shapes import SHAPES, Learn, Live
from bearing_core.server.users import Users
from bearing_core.session.revisions import Tab, acting
from bearing_core.session.session import Session
from bearing_core.session.tuning import Abandoned
from bearing_core.storage import ASSETS
from bearing_core.workflows.intake import look_in_folders

MOST_REQUEST_BYTES = 1_000_000
# What each live view may ask, at /lens/live/VIEW/ACTION.
VIEWS: Mapping[str, Mapping[str, Action]] = {
    "tune": actions.ACTIONS,
    "signal": signal_actions.ACTIONS,
}
_SCRIPTS = {path.relative_to(ASSETS).as_posix() for path in ASSETS.glob("*/*.js")}
NO_COOKIE = "Cookies are off, or were cleared. Allow them for this site, and reload the page."


async def _live(request: Request) -> Response:
    view, name = request.path_params["view"], request.path_params["action"]
    if (action := VIEWS.get(view, {}).get(name)) is None:
        return Response(status_code=404)
    return await _answered(request, SHAPES.get((view, name), Live), partial(_act, request, action))


def _act(request: Request, action: Action, asked: Answer) -> Answer:
    if (session := _session_of(request)) is None:
        return {"error": NO_COOKIE}
    tab = _tab_of(request, asked)
    with acting(tab):
        if session.pending:
            session.finish_pending()
        behind = tab is not None and session.revisions.is_behind(tab)
        answer = action(session.project, asked)
    if tab and "revision" in answer:
        session.note_shown(tab)
    return {**answer, "behind": True} if behind else answer


async def _standing(request: Request) -> Response:
    """Tell a tab whether it is behind, and whether all is saved. Each asks every second."""

    def standing(asked: Answer) -> Answer:
        session, tab = _session_of(request), _tab_of(request, asked)
        if session is None or tab is None:
            return {"error": NO_COOKIE}
        look_in_folders(session)
        return {
            "revision": session.revisions.present,
            "behind": session.revisions.is_behind(tab),
            "unsaved": session.autosave.problem is not None,
        }

    return await _answered(request, Live, standing)


async def _learn(request: Request) -> Response:
    folder = request.scope["lens.users"].config.lessons
    return await _answered(request, Learn, partial(frames.answer, folder=folder))


async def _tasks(request: Request) -> Response:
    def answer(asked: Answer) -> Answer:
        if (session := _session_of(request)) is None:
            return {"error": NO_COOKIE}
        config = request.scope["lens.users"].config
        own = student_tasks.StudentTasks(session, config.lessons, config.has_class)
        with acting(_tab_of(request, {})):
            if session.pending:
                session.finish_pending()
            return own.answer(msgspec.convert(asked, student_tasks.TaskRequest))

    return await _answered(request, student_tasks.TaskRequest, answer)


def _session_of(request: Request) -> Session | None:
    users: Users = request.scope["lens.users"]
    name = users.name_in(request.cookies)
    return users.session(name) if name else None


def _tab_of(request: Request, asked: Answer) -> Tab | None:
    """The asking tab, with the later of its page's revision and its live view's."""
    id, _, drawn = request.headers.get("x-lens-tab", "").partition("@")
    return Tab(id, max(int(drawn[:18]), asked.get("revision", 0))) if drawn.isdecimal() else None


async def _answered(request: Request, shape: type, act: Callable[[Answer], Answer]) -> Response:
    """Run `act` on the request's JSON, off the server's own thread. A failure is an answer too."""
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > MOST_REQUEST_BYTES:
                return _malformed("It is too large")
        asked = msgspec.json.decode(body, type=Answer)
        msgspec.convert(asked, shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError, ClientDisconnect) as error:
        return _malformed(error)
    response = await run_in_threadpool(_answer, act, asked)
    if not request.scope["lens.users"].config.shared:
        # Within one computer, compressing a frame takes longer than sending it.
        response.headers["Content-Encoding"] = "identity"
    return response


def _answer(act: Callable[[Answer], Answer], asked: Answer) -> Response:
    try:
        return _response(act(asked))
    except msgspec.ValidationError as error:
        return _malformed(error)
    except Abandoned:
        return _response({"abandoned": True})
    except BearingLensError as error:
        return _response({"error": str(error)})
    except Exception:
        logging.getLogger("bearing_lens").exception("The live view failed")
        words = "Something went wrong. Your recordings are kept; try Undo or Reset."
        return _response({"error": words})


def _malformed(cause: object) -> Response:
    return _response({"error": f"The request is malformed: {cause!s:.200}."}, 400)


def _response(answer: Answer, status: int = 200) -> Response:
    return Response(to_json(answer), status, media_type="application/json")


async def _script(request: Request) -> Response:
    """A module with all that it imports. Fetched one by one, they would delay every view."""
    if (name := "{folder}/{module}.js".format(**request.path_params)) not in _SCRIPTS:
        return Response(status_code=404)
    script = bundled_module(name)
    version = {"ETag": f'"{digest_of(script)}"'}
    if version["ETag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=version)
    return Response(script, headers=version, media_type="text/javascript")


def _to_landing_page(request: Request) -> RedirectResponse:
    """Redirect to the root, the only place where Streamlit serves its default page."""
    return RedirectResponse(f"./?{request.url.query}".rstrip("?"))


ROUTES = (
    Route("/lens/live/{view}/{action}", _live, methods=["POST"]),
    Route("/lens/standing", _standing, methods=["POST"]),
    Route("/lens/learn", _learn, methods=["POST"]),
    Route("/lens/tasks", _tasks, methods=["POST"]),
    Route("/tune", _to_landing_page),
    Route("/lens/assets/{folder}/{module}.js", _script),
    Mount("/lens/assets", StaticFiles(directory=ASSETS)),
)


def is_own(path: str) -> bool:
    return path.startswith("/lens/") or path == "/tune"
