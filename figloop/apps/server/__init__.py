"""figloop as an MCP server."""
