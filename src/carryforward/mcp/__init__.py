"""The MCP server.

A client starts it with each session, and may go on without its tools if it is slow to list them. So nothing here
imports a feature, or opens the store, until a tool is called.
"""
