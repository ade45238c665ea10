"""Where heavy work runs: threads here, or a Dask cluster, behind one `Executor`."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from shluk.errors import ShlukError
from shluk.settings import SharedSettings

Result = TypeVar("Result")
CONNECT_SECONDS = 20
_PENDING_JOBS_PER_WORKER = 2


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int

    def map(self, task: Callable[..., Result], jobs: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
        """Results in order. Only a few jobs are ahead at a time, so the input streams through."""
        pending: deque[Future[Result]] = deque()
        try:
            for job in jobs:
                pending.append(self.executor.submit(task, *job))
                if len(pending) > _PENDING_JOBS_PER_WORKER * self.count:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


@contextmanager
def open_workers(settings: SharedSettings) -> Iterator[Workers]:
    if settings.scheduler:
        with _dask_client(settings.scheduler) as client:
            yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()))
        return
    # joblib knows of CPU affinity and container quotas.
    from joblib import cpu_count
    from threadpoolctl import threadpool_limits

    count = settings.jobs or cpu_count()
    with threadpool_limits(count), ThreadPoolExecutor(count) as threads:
        yield Workers(threads, count)


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise ShlukError("--scheduler needs Dask: install shluk's `dask` extra.") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ShlukError(f"No Dask scheduler answers at {address}: {error}") from error
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError as error:
        client.close()
        raise ShlukError(f"The Dask scheduler at {address} has no workers.") from error
    return client
