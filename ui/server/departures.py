"""Letting go of what users leave behind.

Streamlit keeps a closed tab's session for two minutes, in case it reconnects, and then frees it
only when someone else leaves. The last class of the day would stay in memory all night.
"""

import threading
import time
from collections.abc import Callable
from typing import Protocol
from weakref import WeakKeyDictionary

from ui.server.sessions import Session


class User(Protocol):
    session: Session

    def forget_results(self) -> None: ...


class Departures:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last_seen: WeakKeyDictionary[User, float] = WeakKeyDictionary()

    def welcome(self, user: User) -> None:
        with self._lock:
            self._last_seen[user] = time.monotonic()

    def sweep(
        self,
        is_connected: Callable[[str], bool],
        close: Callable[[str], object],
        grace_seconds: float,
    ) -> None:
        """Drop an absent user's results at once, and close their session after a while."""
        with self._lock:
            users = list(self._last_seen.items())
        for user, last_seen in users:
            if is_connected(user.session.id):
                self.welcome(user)
            elif time.monotonic() - last_seen >= grace_seconds:
                close(user.session.id)
                user.session.empty()
            else:
                user.forget_results()


DEPARTURES = Departures()
