"""Two acts that overlap. Only PostgreSQL shows a missing lock: SQLite lets one writer in at a time."""

from concurrent.futures import ThreadPoolExecutor, wait

from django.db import connection, transaction


def error_of_waiting(act, *, behind):
    """What `act` raises when it starts after `behind` is done but before that is committed."""

    def on_its_own_connection():
        try:
            act()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        behind()
        future = pool.submit(on_its_own_connection)
        wait([future], timeout=0.5)
    return future.exception()
