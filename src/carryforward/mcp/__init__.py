"""The MCP server. A module here offers tools through `tools(space)`, and is named in `server.TOOL_MODULES`."""
