"""`--scheduler`: a Dask cluster as an `Executor`."""

import logging
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from outplay import InputError
from outplay.errors import require_extra
from outplay.text import quoted

_CONNECT_SECONDS = 5


@contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int]]:
    """The cluster's executor, and how many pieces to keep in flight so that it never idles."""
    require_extra("cluster", "--scheduler", "distributed")
    from distributed import Client

    # If the cluster closes, the search says so: the client would add pages of tracebacks.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError):
        raise InputError(f"no Dask scheduler answers at {quoted(address)}", "scheduler") from None
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            raise InputError(f"the scheduler at {quoted(address)} has no workers", "scheduler")
        yield client.get_executor(pure=False), 2 * threads
