"""The ways in: pages, commands, HTTP routes and MCP tools. Each only translates to `Workbench`."""
