"""What an application has: its endpoints, requests, tables, settings, commands and dependencies."""
