"""What happens once the server listens, and before it stops."""

import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager

from bearing_core.server.users import OWNER, Users
from bearing_core.session.access import Withheld


@contextmanager
def serving(users: Users) -> Iterator[None]:
    config = users.config
    address = config.owner_address(users.home.key)
    users.home.announce(address)
    print(f"\n  Bearing Lens is at {address}", flush=True)
    print("  That address opens your projects. Keep its key to yourself.\n", flush=True)
    if config.shared:
        print(_for_visitors(users), flush=True)
    if config.blind:
        print(_about_blind(users, config.blind.withheld), flush=True)
        threading.Thread(target=config.blind.prepare, daemon=True).start()
    if config.opens_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    owner = users.session(OWNER)
    for notice in owner.notices:
        print(f"  {notice}", flush=True)
    if n_lost := len(owner.store.lost_uploads()):
        print(
            f"  Uploads without a project: {n_lost:,}. The app offers to recover them.",
            flush=True,
        )
    # The owner's last project is made ready while the browser starts.
    threading.Thread(target=owner.prepare, daemon=True).start()
    try:
        yield
    finally:
        users.save_all()
        if problem := owner.autosave.problem:
            print(f"Your last changes could not be saved. {problem}", file=sys.stderr)


def _for_visitors(users: Users) -> str:
    addresses = users.config.visitor_addresses or [f"http://ADDRESS{users.config.base_path}/"]
    links = "".join(f"    {users.visitor_link(address)}\n" for address in addresses)
    what = "blind copies of the" if users.config.blind else "the"
    seeing = f" Whoever has it sees {what} given recordings." if users.class_key else ""
    return f"  Share this link.{seeing}\n{links}"


def _about_blind(users: Users, withheld: Withheld) -> str:
    shown = [name for name, hidden in vars(withheld).items() if not hidden]
    stage = f"Already revealed: {', '.join(shown)}." if shown else "Nothing is revealed yet."
    words = f"  The lab is blind. {stage} Change that on Learn.\n"
    if not users.config.shared:
        words += "  To see it as a student, open the address without its key in a private window.\n"
    return words
