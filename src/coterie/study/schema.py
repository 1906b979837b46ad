"""The layout of a results file, which every later release must go on reading.

Graphs, methods and results are only ever added, each under its full identity. The plan says which
of them make up the study as it was last specified.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from coterie.core.errors import InputError

APPLICATION_ID = int.from_bytes(b"Cotr")
VERSION = 2
LOCK_TIMEOUT = 600  # seconds to wait for another process's transaction

METHODS = """CREATE TABLE methods (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        true_k INTEGER NOT NULL,
        study_seed INTEGER NOT NULL,
        trial INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        implied TEXT NOT NULL,
        UNIQUE (name, true_k, study_seed, trial, revision, implied)
    )"""
OMISSIONS = """CREATE TABLE IF NOT EXISTS omissions (
        graph INTEGER NOT NULL REFERENCES graphs,
        kind TEXT NOT NULL,
        PRIMARY KEY (graph, kind)
    )"""
TABLES = (
    """CREATE TABLE study (
        key TEXT PRIMARY KEY,
        value TEXT NOT NULL
    )""",
    """CREATE TABLE graphs (
        id INTEGER PRIMARY KEY,
        digest TEXT NOT NULL UNIQUE
    )""",
    """CREATE TABLE contents (
        graph INTEGER PRIMARY KEY REFERENCES graphs,
        n_nodes INTEGER NOT NULL,
        n_edges INTEGER NOT NULL,
        n_groups INTEGER,
        nodes BLOB NOT NULL,
        edges BLOB NOT NULL,
        weights BLOB,
        truth BLOB
    )""",
    METHODS,
    """CREATE TABLE results (
        graph INTEGER NOT NULL REFERENCES graphs,
        method INTEGER NOT NULL REFERENCES methods,
        status TEXT NOT NULL,
        cause TEXT NOT NULL,
        seconds REAL,
        seed INTEGER,
        k INTEGER,
        communities INTEGER,
        modularity REAL,
        lazar_modularity REAL,
        coverage REAL,
        ari REAL,
        nmi REAL,
        onmi REAL,
        provenance TEXT,
        members BLOB,
        time_limit REAL,
        memory_limit REAL,
        version TEXT NOT NULL,
        PRIMARY KEY (graph, method)
    )""",
    """CREATE TABLE planned_graphs (
        position INTEGER PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        graph INTEGER NOT NULL REFERENCES graphs,
        section INTEGER NOT NULL,
        generator TEXT,
        settings TEXT NOT NULL
    )""",
    """CREATE TABLE planned_methods (
        section INTEGER NOT NULL,
        method INTEGER NOT NULL REFERENCES methods,
        position INTEGER NOT NULL,
        PRIMARY KEY (section, method)
    )""",
)


def connect(path: Path, *, create: bool = False) -> sqlite3.Connection:
    """Open a results file. The default journal keeps it one file, and works on a network disk."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file that `coterie study run` made.")
    if not create and not path.is_file():
        raise InputError(f"There is no file {path}. `coterie study run` makes one.")
    with explain_errors(path):
        # Even a reader asks to write, so that it can undo what a killed run left half done.
        # A plain path, since SQLite refuses the URI of a Windows share for its server's name.
        database = sqlite3.connect(path.absolute(), timeout=LOCK_TIMEOUT, isolation_level=None)
        try:
            if create:
                _create_if_empty(database)
            _check_format(database, path)
            if create:
                _upgrade(database)
        except BaseException:
            database.close()
            raise
    return database


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    with database:
        database.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def explain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        cure = "Name a file that `coterie study run` made, on a disk with room."
        raise InputError(f"Cannot use {path}: {error}. {cure}") from error


def _create_if_empty(database: sqlite3.Connection) -> None:
    with transaction(database):
        if _is_empty(database):
            for table in TABLES:
                database.execute(table)
            database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {VERSION}")


def _upgrade(database: sqlite3.Connection) -> None:
    """Bring a file up to date. Reading needs none of this, so only a run does it."""
    with transaction(database):
        database.execute(OMISSIONS)
        if database.execute("PRAGMA user_version").fetchone() == (1,):
            methods = database.execute("SELECT * FROM methods").fetchall()
            database.execute("DROP TABLE methods")
            database.execute(METHODS)
            database.executemany("INSERT INTO methods VALUES (?, ?, ?, ?, ?, 0, '')", methods)
            database.execute(f"PRAGMA user_version = {VERSION}")


def _is_empty(database: sqlite3.Connection) -> bool:
    return database.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    (application,), (version,) = (
        database.execute(f"PRAGMA {name}").fetchone() for name in ("application_id", "user_version")
    )
    if application != APPLICATION_ID:
        problem = "is empty" if _is_empty(database) else "is another program's database"
        raise InputError(f"{path} {problem}. Name a file that `coterie study run` made.")
    if version > VERSION:
        raise InputError(
            f"{path} has format {version}, and this release reads up to {VERSION}. Upgrade Coterie."
        )
