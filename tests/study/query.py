"""Run in a study's folder, this loads its queries.sql and prints each argument's rows as one line of JSON."""

import json
import sys
from pathlib import Path

import duckdb


def main(queries: list[str]) -> None:
    db = duckdb.connect(config={"autoinstall_known_extensions": False, "autoload_known_extensions": False})
    db.execute(Path("queries.sql").read_text(encoding="utf-8"))
    for query in queries:
        rows = db.sql(query)
        print(json.dumps([dict(zip(rows.columns, row)) for row in rows.fetchall()], default=str))


if __name__ == "__main__":
    main(sys.argv[1:])
