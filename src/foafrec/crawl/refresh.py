"""When an address is due again."""

from foafrec.model.documents import Verdict
from foafrec.settings import Settings
from foafrec.store.addresses import Address

_SOON = 3600.0


def next_visit(address: Address, fresh_for: float | None, settings: Settings) -> float:
    """When to come back, given the visit just made and how long its server asked to be left alone."""
    wait = settings.refresh_seconds if fresh_for is None else fresh_for
    if address.moved:
        wait = settings.max_refresh_seconds
    elif address.failing_since is not None and not address.url.startswith("file:"):
        # An outage or a half-finished upload may soon be over. Wait as long again as it has lasted.
        lasting = address.verdict in (Verdict.GONE, Verdict.REFUSED, Verdict.UNREADABLE)
        least = settings.refresh_seconds if lasting else min(_SOON, settings.refresh_seconds)
        asked = fresh_for if fresh_for and address.verdict is Verdict.UNREACHABLE else 0.0
        wait = max(least, asked, address.visited - address.failing_since)
    return address.visited + min(wait, settings.max_refresh_seconds)
