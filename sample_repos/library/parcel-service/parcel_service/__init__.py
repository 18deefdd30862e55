"""Runs a network of parcel lockers for couriers and the people they deliver to."""
