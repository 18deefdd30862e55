"""Keeps lockers, parcels, couriers and the audit log in SQLite."""
