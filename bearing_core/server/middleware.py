"""What every request passes: checks of its origin, key and size, then cookies and headers."""

from collections.abc import Callable
from http.cookies import SimpleCookie
from urllib.parse import quote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from bearing_core.server.listener import send_without_delay
from bearing_core.server.routes import is_own
from bearing_core.server.users import COOKIE, Users, cookie_for, new_token, token_in

UPLOAD_PATH = "/_stcore/upload_file/"
COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow; each visit renews it
# Whatever a file's name may hold, the page can load nothing from another host.
CONTENT_POLICY = (
    "default-src 'self' data: blob:; "
    "script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; "
    "base-uri 'self'; form-action 'self'; frame-ancestors 'self'"
)
UNKNOWN_HOST = (
    "Bearing Lens does not know this host name. If it is yours, start the app with "
    "--allow-host and that name."
)
OTHER_SITE = (
    "Bearing Lens answers only its own pages. A proxy must pass on the Host header, with its port."
)
NEEDS_KEY = "These recordings need the link with their key. Ask whoever started Bearing Lens."
WRONG_KEY = "This key is not valid. Use the whole address that the app printed when it started."


class Guard:
    """Refuses other sites' requests and uploads past the limit, and gives browsers their cookie."""

    def __init__(self, app: ASGIApp, users: Callable[[], Users]) -> None:
        self.app, self.users = app, users

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        users = scope["lens.users"] = self.users()
        send_without_delay(users.config.port)
        # Streamlit puts only its own routes under the base path.
        if is_own(below := scope["path"].removeprefix(users.config.base_path)):
            scope = {**scope, "path": below}
        connection = HTTPConnection(scope)
        if answer := await _own_answer(users, connection):
            return await answer(scope, receive, send)

        if scope["type"] == "websocket" and (listed := users.config.listed_hosts):
            # Streamlit would check again, and accept its own list alone, without even localhost.
            headers = MutableHeaders(scope=scope)
            headers["host"] = listed[0].replace("*", "any")
            del headers["origin"]

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                _add_headers(users, connection, MutableHeaders(scope=message))
            await send(message)

        return await self.app(scope, receive, send_guarded)


async def _own_answer(users: Users, connection: HTTPConnection) -> ASGIApp | None:
    method, path = connection.scope.get("method"), connection.scope["path"]
    offers_key = method == "GET" and "key" in connection.query_params
    refusal = _foreign(users, connection)
    if not (refusal or offers_key or users.admits(connection.cookies) or _is_health(users, path)):
        refusal = NEEDS_KEY
    if refusal:
        return PlainTextResponse(refusal, 403) if method else WebSocketClose(1008)
    if offers_key:
        return _take_key(users, connection)
    is_upload = method == "PUT" and UPLOAD_PATH in path
    if is_upload and not await run_in_threadpool(_has_room, users, connection):
        return PlainTextResponse("There is no room for this file.", 413)
    return None


def _is_health(users: Users, path: str) -> bool:
    return path == f"{users.config.base_path}/_stcore/health"


def _foreign(users: Users, connection: HTTPConnection) -> str | None:
    """Why the request is not from this app's own pages."""
    host, origin = connection.headers.get("host", ""), connection.headers.get("origin")
    try:
        name, asking = urlsplit(f"//{host}").hostname or "", urlsplit(origin or "").netloc
    except ValueError:
        return OTHER_SITE
    if not users.config.accepts(name):
        return UNKNOWN_HOST
    return None if origin is None or asking == host else OTHER_SITE


def _take_key(users: Users, connection: HTTPConnection) -> ASGIApp:
    """Exchange the key in an address for a cookie, so that no copied address carries it."""
    key = connection.query_params["key"]
    if not (users.is_key(key) or users.is_class_key(key)):
        return PlainTextResponse(WRONG_KEY, 403)
    # Relative, since a proxy may have changed the scheme and the path.
    page = quote(connection.scope["path"].rpartition("/")[2])
    query = connection.url.remove_query_params("key").query
    response = RedirectResponse(f"./{page}?{query}".rstrip("?"), 303)
    name = users.owner_cookie if users.is_key(key) else users.class_cookie
    response.headers.append("Set-Cookie", _cookie(connection, name, cookie_for(key)))
    return response


def _has_room(users: Users, connection: HTTPConnection) -> bool:
    name, length = users.name_in(connection.cookies), connection.headers.get("content-length", "")
    # The widget counts a megabyte as 2²⁰ bytes, and the request wraps the file in a form.
    if not name or not length.isdecimal() or int(length) > 1.05 * users.largest_upload(name) + 2e6:
        return False
    return users.arrivals(name).admit(int(length), users.upload_room(name))


def _cookie(connection: HTTPConnection, name: str, value: str) -> str:
    cookie = SimpleCookie({name: value})[name]
    path = connection.scope["lens.users"].config.base_path or "/"
    cookie.update({"path": path, "httponly": "true", "samesite": "Lax"})
    cookie["secure"] = connection.scope["scheme"] == "https"
    cookie["max-age"] = COOKIE_SECONDS
    return cookie.OutputString()


def _add_headers(users: Users, connection: HTTPConnection, headers: MutableHeaders) -> None:
    if is_own(connection.scope["path"]):
        headers["Cache-Control"] = "no-cache"  # so that an upgrade never meets stale scripts
    if not headers.get("content-type", "").startswith("text/html"):
        return
    headers["Content-Security-Policy"] = CONTENT_POLICY
    if users.is_owner(connection.cookies):
        renewed = {users.owner_cookie: cookie_for(users.home.key)}
    else:
        renewed = {COOKIE: token_in(connection.cookies) or new_token()}
    if users.is_in_class(connection.cookies):
        renewed[users.class_cookie] = cookie_for(str(users.class_key))
    for name, value in renewed.items():
        headers.append("Set-Cookie", _cookie(connection, name, value))
    # A page that came from the browser's cache would bring no cookie with it.
    headers["Cache-Control"] = "no-store"
