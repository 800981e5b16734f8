"""Fills a store with copies of the delivered leads that it holds."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

# The copies are spread evenly over this time, which ends an hour ago.
DAYS = 365


def fill(path: Path, total: int) -> None:
    with closing(sqlite3.connect(path, isolation_level=None)) as store:
        store.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -400000")
        store.executescript("""
            BEGIN;
            CREATE TEMP TABLE real_leads AS SELECT row_number() OVER (ORDER BY seq) - 1 AS place, * FROM leads;
            CREATE TEMP TABLE real_deliveries AS SELECT * FROM deliveries;
            CREATE TEMP TABLE copies (n INTEGER PRIMARY KEY, original TEXT, new_id TEXT, at INTEGER);
            DELETE FROM deliveries; DELETE FROM leads; COMMIT;
        """)
        real, newest = store.execute("SELECT count(*), max(received_at) FROM real_leads").fetchone()
        # The store's unit of time.
        second = 10 ** round(len(str(newest)) - len(str(int(time.time()))))
        span = DAYS * 86400 * second
        store.execute(
            """WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < :total)
            INSERT INTO copies
            SELECT n, lead_id, substr(lead_id, 1, length(lead_id) - 36) || lower(hex(randomblob(18))),
                :start + n * :step
            FROM numbers CROSS JOIN real_leads ON place = n % :real""",
            {"total": total, "real": real, "start": newest - 3600 * second - span, "step": span // total},
        )
        copy(store, "leads", seq="n + 1", lead_id="new_id", received_at="at", fingerprint="random()")
        times = dict.fromkeys(["created_at", "due_at", "finished_at"], "at")
        copy(store, "deliveries", id="lower(hex(randomblob(18)))", lead_id="new_id", **times)
        store.execute("PRAGMA journal_mode = WAL")


def copy(store: sqlite3.Connection, table: str, **changed: str) -> None:
    """Reads the columns from the table, so that a new one is copied too."""
    columns = [name for (name,) in store.execute("SELECT name FROM pragma_table_info(?)", [table])]
    values = ", ".join(changed.get(column, f"real.{column}") for column in columns)
    store.execute(
        f"""INSERT INTO {table} ({", ".join(columns)})
        SELECT {values} FROM copies CROSS JOIN real_{table} AS real ON real.lead_id = original"""
    )
