"""Which browser has which projects, who stays in memory, and whose projects expire."""

import hashlib
import hmac
import os
import re
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakValueDictionary

from bearing_core.analysis import Pipeline
from bearing_core.features.extract import Measured
from bearing_core.lab.blind import LABS
from bearing_core.projects.home import StorageError, claim
from bearing_core.projects.store import ProjectStore
from bearing_core.server.arrivals import Arrivals
from bearing_core.server.config import SHARE_OF_A_VISITOR, Config
from bearing_core.session.access import Access, Withheld
from bearing_core.session.revisions import Tab, acting
from bearing_core.session.session import Session
from bearing_core.storage import OWNER

COOKIE = "bearing_lens_workspace"
MOST_IN_MEMORY, IDLE_SECONDS = 200, 1800
_SWEEP_SECONDS, _COUNT_SECONDS = 600, 10


def new_token() -> str:
    return secrets.token_urlsafe(32)


def token_in(cookies: Mapping[str, str]) -> str | None:
    """A visitor's token, if it is of `new_token`'s form, so that no two browsers share a blank."""
    token = cookies.get(COOKIE)
    return token if isinstance(token, str) and re.fullmatch(r"[\w-]{43}", token) else None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def cookie_for(key: str) -> str:
    """The cookie that stands for a key. It cannot give the key away, as it goes to every port."""
    return hmac.new(key.encode(), b"cookie", "sha256").hexdigest()


def _stands_for(cookie: object, key: str) -> bool:
    """Whether a cookie is that of the key, or is the key itself, as earlier releases set it."""
    return _is_secret(cookie, cookie_for(key)) or _is_secret(cookie, key)


def _is_secret(text: object, secret: str) -> bool:
    return isinstance(text, str) and secrets.compare_digest(_digest(text), _digest(secret))


@dataclass
class _Visit:
    session: Session
    arrivals: Arrivals = field(default_factory=Arrivals)
    last_seen: float = 0.0
    last_marked: float = 0.0


class Users:
    """The owner, who has the key, and visitors, each of whom has a cookie."""

    def __init__(self, config: Config, find_tab: Callable[[], Tab | None] = lambda: None) -> None:
        self.config, self.home = config, claim(config.home)
        # Cookies ignore the port, so each data folder has a name of its own.
        self.owner_cookie = f"bearing_lens_owner_{_digest(self.home.key)[:8]}"
        # It outlasts a restart, so that links do too, but opens no other recordings.
        given, blind = config.given if config.shared else None, config.blind
        # A blind lab's link must not open the same files when they are served with their labels.
        given = blind.given if blind and given else given
        self.class_key = _digest(f"class {self.home.key} {given.id}") if given else None
        self.class_cookie = f"bearing_lens_class_{_digest(self.class_key or '')[:8]}"
        # Browsers on this computer keep their projects, whatever is served later.
        # A blind lab's are kept apart, since a browser's others may hold the truth.
        within = blind.folder if blind else config.home
        self._visitors = within / ("visitors" if config.shared else "browsers")
        self._owners = ProjectStore(config.home / OWNER)
        data = config.given and config.given.files.data
        self._pipelines = (Pipeline(data, self._owners.cache(Measured)),) if data else ()
        self._find_tab = find_tab
        self._recent: dict[str, _Visit] = {}
        # A session that a page still holds is found again, so no folder ever has two writers.
        self._alive: WeakValueDictionary[str, Session] = WeakValueDictionary()
        self._swept = self._counted = 0.0
        self._lock = threading.RLock()

    def is_key(self, text: object) -> bool:
        return _is_secret(text, self.home.key)

    def is_class_key(self, text: object) -> bool:
        return bool(self.class_key and _is_secret(text, self.class_key))

    def is_owner(self, cookies: Mapping[str, str]) -> bool:
        return _stands_for(cookies.get(self.owner_cookie), self.home.key)

    def is_in_class(self, cookies: Mapping[str, str]) -> bool:
        return bool(self.class_key and _stands_for(cookies.get(self.class_cookie), self.class_key))

    def admits(self, cookies: Mapping[str, str]) -> bool:
        """Whether a browser may come in. Given recordings on a shared server need the link."""
        return self.class_key is None or self.is_in_class(cookies) or self.is_owner(cookies)

    def visitor_link(self, address: str, query: str = "") -> str:
        parts = filter(None, [self.class_key and f"key={self.class_key}", query])
        return f"{address}?{'&'.join(parts)}".rstrip("?")

    def name_in(self, cookies: Mapping[str, str]) -> str | None:
        """The user that a browser's cookies stand for. The name is of no use as a cookie."""
        if self.is_owner(cookies):
            return OWNER
        return (token := token_in(cookies)) and _digest(token)

    def session(self, name: str) -> Session:
        return self._visit(name).session

    def arrivals(self, name: str) -> Arrivals:
        return self._visit(name).arrivals

    def upload_room(self, name: str) -> int:
        """The most bytes that one batch of this user's may hold in memory."""
        with self._lock:
            others = sum(each.arrivals.n_bytes for key, each in self._recent.items() if key != name)
        access = self.session(name).access
        own = min(access.memory_bytes, access.quota_bytes or access.memory_bytes)
        return max(0, min(own, self.config.memory_bytes - others))

    def largest_upload(self, name: str) -> int:
        access = self.session(name).access
        return min(self.config.upload_bytes, access.memory_bytes, access.quota_bytes or 2**62)

    def visitor(self, name: str) -> Session:
        """A visitor's session, for the owner to look at. That does not put off its expiry."""
        with self._lock:
            return self._alive.get(name) or self._open(name)

    def visitors(self) -> dict[str, Session]:
        with self._lock:
            names = {*self._alive, *(each.name for each in self._visitors.glob("*/"))} - {OWNER}
        return {name: self.visitor(name) for name in sorted(names)}

    def remove_student(self, name: str) -> None:
        """Delete what a student has handed in on these recordings. Their other work stays."""
        student = self.visitor(name)
        with acting(Tab(OWNER)):  # The lecturer's own tab knows none of the student's revisions.
            student.delete(student.access.first_project, keep_progress=False)

    def true_labels(self) -> dict[str, str]:
        """The owner's labels as they stand, by the names that visitors know the recordings by."""
        recordings = self.session(OWNER).lab.files.all_recordings
        if blind := self.config.blind:
            blind.take_labels(recordings)
            return blind.labels
        return {each.name: each.label for each in recordings if each.label}

    def withhold(self, withheld: Withheld) -> None:
        """Reveal something in a blind lab, or hide it again. Every student's tabs follow."""
        blind = self.config.blind
        assert blind is not None
        self.true_labels()
        with self._lock:
            blind.withhold(withheld)
            for name, session in list(self._alive.items()):
                if name != OWNER:
                    blind.follow(session)

    def save_all(self) -> None:
        for session in list(self._alive.values()):
            session.autosave.flush()

    def _visit(self, name: str) -> _Visit:
        now = time.time()
        with self._lock:
            if now - self._swept > _SWEEP_SECONDS:
                self._swept = now
                self._expire(now)
            known = self._recent.pop(name, None)
            visit = known or _Visit(self._alive.get(name) or self._open(name))
            self._recent[name], visit.last_seen = visit, now
            if not known or now - self._counted > _COUNT_SECONDS:
                self._counted = now
                self._leave_memory(now)
        if now - visit.last_marked > _SWEEP_SECONDS:
            visit.last_marked = now
            with suppress(OSError):  # One who has changed nothing has no folder.
                os.utime(visit.session.store.folder)
        return visit

    def _open(self, name: str) -> Session:
        config, limited = self.config, self.config.shared and name != OWNER
        access = Access(
            owner=name == OWNER,
            given=config.given,
            pipelines=self._pipelines,
            memory_bytes=int(config.memory_bytes * (SHARE_OF_A_VISITOR if limited else 1)),
            quota_bytes=config.quota_bytes if limited else None,
        )
        store, blind = self._owners, config.blind if name != OWNER else None
        if name != OWNER:
            store = ProjectStore(self._visitors / name, config.quota_bytes // 4)
        access = blind.for_student(access) if blind else access
        session = self._alive[name] = Session(store, access, self._find_tab)
        if blind:
            blind.welcome(session)
        return session

    def _leave_memory(self, now: float) -> None:
        """Drop the longest idle sessions from memory. Their projects are on disk."""
        visitors = {name: visit for name, visit in self._recent.items() if name != OWNER}
        sizes = {name: visit.session.n_bytes for name, visit in visitors.items()}
        for name, visit in list(visitors.items())[:-1]:
            crowded = len(sizes) > MOST_IN_MEMORY or sum(sizes.values()) > self.config.memory_bytes
            if not crowded and now - visit.last_seen < IDLE_SECONDS:
                return
            del self._recent[name], sizes[name]

    def _expire(self, now: float) -> None:
        """Clear the visitors' folders that have been neither visited nor changed for too long."""
        home = self.config.home
        folders = [*home.glob("visitors/*"), *home.glob(f"{LABS}/*/visitors/*")]
        for folder in folders if self.config.shared else ():
            days = (now - folder.stat().st_mtime) / 86400
            if days > self.config.visitor_days:
                with suppress(StorageError):  # What cannot be read may be a student's work.
                    self._clear(folder)

    def _clear(self, folder: Path) -> None:
        """Delete a visitor's projects, except those with a name, ticks or answers in them."""
        store = ProjectStore(folder)
        store.start()
        records = {each.id: store.load(each.id) for each in store.summaries()}
        handed_in = {id for id, record in records.items() if record and record.tuning.progress}
        expired = records.keys() - handed_in
        if (expired or not handed_in) and folder.parent == self._visitors:
            self._recent.pop(folder.name, None)
            self._alive.pop(folder.name, None)
        if not handed_in:
            shutil.rmtree(folder, ignore_errors=True)
            return
        for id in expired:
            store.delete(id)
        store.delete_lost_uploads()
