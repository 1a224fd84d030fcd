"""A team's server: the JSON API, MCP over HTTP and the web page, all behind tokens, and the queue's workers."""
