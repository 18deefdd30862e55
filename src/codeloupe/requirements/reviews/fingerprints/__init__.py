"""Digests of reviewed code and of what it depends on, to tell when a review is out of date."""
