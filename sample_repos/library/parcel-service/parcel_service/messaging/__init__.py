"""Outgoing messages: notifications to recipients and webhooks to couriers."""
