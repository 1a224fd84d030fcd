"""`carry mcp`."""

from carryforward.cli.options import ProjectOption, workspace


def command(project: ProjectOption = None) -> None:
    """Serve this project's memory to an agent, over MCP on standard input and output."""
    from carryforward.mcp.server import build

    with workspace(project) as space:
        build(space).run()
