"""The page: server-rendered, with no build step and nothing fetched from elsewhere."""
