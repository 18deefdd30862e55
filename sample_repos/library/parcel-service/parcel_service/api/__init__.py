"""The JSON API that couriers and locker terminals call."""
