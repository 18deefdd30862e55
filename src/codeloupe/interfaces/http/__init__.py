"""The HTTP API. It translates requests to the workbench and holds no logic."""
