"""Who can open a link, and whether its store will last."""

import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from similarity.sharing.store import Store


def reach(url: str, store: Store | None) -> str:
    """Who can open a link to this address, and how long the store will keep it."""
    host = urlsplit(url).hostname or "localhost"
    who = _who_can_open(host)
    if store is None or not (store.local or store.temporary):
        return who
    if store.temporary or host.endswith(".streamlit.app"):
        return f"{who} The snapshot is kept on a temporary disk, and ends when the host restarts."
    return (
        f"{who} The snapshot is kept on the server's disk; if that is temporary, "
        "the link ends with it."
    )


def _who_can_open(host: str) -> str:
    if host == "localhost" or host.endswith(".localhost"):
        host = "127.0.0.1"
    with suppress(ValueError):  # a name, and no number
        number = ipaddress.ip_address(host)
        if number.is_loopback or number.is_unspecified:
            return (
                "This is a localhost address, so the link works on this computer only. "
                "To reach others, send the report or deploy the app."
            )
        if number.is_private:
            return "This is a private address, so the link works on this network only."
    return "Anyone who has the link and can reach this server can open it."
