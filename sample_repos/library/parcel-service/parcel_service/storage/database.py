"""The schema, and the connection that all repositories share."""

import sqlite3

SCHEMA = """
CREATE TABLE IF NOT EXISTS couriers (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, key_hash TEXT NOT NULL UNIQUE,
    revoked INTEGER NOT NULL DEFAULT 0, webhook_url TEXT, webhook_secret TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS compartments (
    locker_id TEXT NOT NULL, door INTEGER NOT NULL, size INTEGER NOT NULL,
    occupied INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (locker_id, door)
);
CREATE TABLE IF NOT EXISTS parcels (
    tracking_number TEXT PRIMARY KEY, courier_id INTEGER NOT NULL REFERENCES couriers,
    locker_id TEXT NOT NULL, door INTEGER NOT NULL, email TEXT, phone TEXT,
    deadline TEXT NOT NULL, status TEXT NOT NULL, deposited_at TEXT, code_hash TEXT,
    failed_attempts INTEGER NOT NULL, locked_until TEXT, fee_cents INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS audit_log (
    id INTEGER PRIMARY KEY, time TEXT NOT NULL, actor TEXT NOT NULL,
    action TEXT NOT NULL, tracking_number TEXT NOT NULL
);
CREATE TRIGGER IF NOT EXISTS audit_log_no_update BEFORE UPDATE ON audit_log
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
CREATE TRIGGER IF NOT EXISTS audit_log_no_delete BEFORE DELETE ON audit_log
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
"""


def connect(path: str) -> sqlite3.Connection:
    """Open the database, creating its tables and the triggers that protect the audit log."""
    connection = sqlite3.connect(path)
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA foreign_keys = ON")
    connection.executescript(SCHEMA)
    return connection
