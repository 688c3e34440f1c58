"""The live view's endpoint. A request reaches only the workspace of its own cookie."""

import json
import logging
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bearing_core.errors import BearingLensError
from pages.parts import workspace
from pages.parts.board import Abandoned, Board
from pages.parts.live.actions import ACTIONS
from pages.parts.live.encoding import to_json

MOST_REQUEST_BYTES = 1_000_000


async def _endpoint(request: Request) -> Response:
    found = workspace.existing(request.cookies.get(workspace.COOKIE))
    board = found and found.boards.get(request.path_params["board"])
    action = request.path_params["action"]
    if not board or action not in ACTIONS:
        answer = to_json({"error": "The app has restarted, or cookies are off. Reload the page."})
    elif not 0 < int(request.headers.get("content-length", 0)) <= MOST_REQUEST_BYTES:
        answer = to_json({"error": "The request is empty or too large."})
    else:
        answer = await run_in_threadpool(_answer, board, action, await request.body())
    return Response(answer, media_type="application/json")


def _answer(board: Board, action: str, body: bytes) -> str:
    answer: dict[str, Any]
    try:
        return to_json(ACTIONS[action](board, json.loads(body)))
    except Abandoned:
        answer = {"abandoned": True}
    except BearingLensError as error:
        answer = {"error": str(error)}
    except Exception:
        logging.getLogger("bearing_lens").exception("The live view's %s failed", action)
        answer = {"error": "Something went wrong. Your recordings are kept; try Undo or Reset."}
    return to_json(answer)


LIVE_ROUTE = Route("/lens/live/{board}/{action}", _endpoint, methods=["POST"])
