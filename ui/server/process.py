"""What is set once for the whole server, so that a class can share it."""

import ctypes
import gc
import os
import platform
import socket
import sys
import threading
import time
from contextlib import suppress
from functools import cache

import streamlit as st
import torch
from streamlit import runtime
from threadpoolctl import threadpool_limits

from gnn_core.cli import OPEN_VARIABLE
from gnn_core.experiment import Experiment
from gnn_core.saving.opening import open_experiment
from ui.server.departures import DEPARTURES

TIDY_SECONDS = 20
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


@cache
def tune() -> None:
    # Each user has a thread already. More inside torch or NumPy would only compete with them.
    torch.set_num_threads(1)
    threadpool_limits(1)
    # A page gives up Python's lock at many NumPy calls. With the usual 5 ms to win it back from
    # someone's long upload, a short page would take seconds.
    sys.setswitchinterval(0.0005)
    _send_without_delay()
    # torch's many objects live for ever, and looking through them would stall every user.
    gc.freeze()
    if _GLIBC:
        # Each run is a new thread, and glibc would keep a heap of freed memory for each.
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
    threading.Thread(target=_return_memory, daemon=True).start()


def _send_without_delay() -> None:
    """Streamlit makes its socket in a way that leaves Nagle's algorithm on.

    A page is many small messages, so each answer would wait 40 ms for an acknowledgement.
    Later connections inherit the setting from the listening socket.
    """
    for thing in gc.get_objects():
        if type(thing) is socket.socket:
            with suppress(OSError):  # closed, or not TCP
                thing.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _return_memory() -> None:
    """Free what users have left behind, also when nobody is there to trigger it."""
    while True:
        time.sleep(TIDY_SECONDS)
        if runtime.exists():
            # Close a session just before Streamlit loses track of it. This call, made for
            # logging out, is the only way to close one that is safe from another thread.
            server = runtime.get_instance()
            grace = st.get_option("server.disconnectedSessionTTL") - 1.5 * TIDY_SECONDS
            DEPARTURES.sweep(server.is_active_session, server.clear_user_info_for_session, grace)
        gc.collect()
        if _GLIBC:
            _GLIBC.malloc_trim(0)


@cache
def first_experiment() -> Experiment:
    """What a new visitor sees: the file that the command was given, if any."""
    path = os.environ.get(OPEN_VARIABLE)
    return open_experiment(path) if path else Experiment()
