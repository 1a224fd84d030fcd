import os
import subprocess
import sys

import anyio
from mcp import Client, StdioServerParameters

from carryforward.store.usage import NoteDelivered
from tests.work import invoice_session


def connect():
    arguments = ["-m", "carryforward", "mcp", "--project", "shop"]
    return Client(StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ}))


def test_the_real_client_searches_and_gets_a_note_from_the_real_command(memory):
    memory.ingest([invoice_session()])

    async def session():
        async with connect() as client:
            return (
                (await client.list_tools()).tools,
                await client.call_tool("search", {"query": "currency symbol", "kind": "agent"}),
                await client.call_tool("note", {"task": "Invoice totals are rounded wrongly"}),
                await client.call_tool("search", {"query": "x", "since": "soon"}),
            )

    tools, search, note, refused = anyio.run(session)
    assert {"search", "note"} <= {tool.name for tool in tools}
    assert all(field["description"] for tool in tools for field in tool.input_schema["properties"].values())
    assert "server locale" in search.content[0].text
    assert "`shop/invoice.py`" in note.content[0].text
    assert [one.task for one in memory._space.journal().of(NoteDelivered)] == ["Invoice totals are rounded wrongly"]
    assert refused.is_error
    assert "Write it as 2026-06-21" in refused.content[0].text


def test_the_tools_are_listed_before_the_store_is_opened_and_a_failed_opening_is_tried_again(home):
    home.touch()

    async def session():
        async with connect() as client:
            tools, refused = (await client.list_tools()).tools, await client.call_tool("view", {})
            home.unlink()
            return tools, refused, await client.call_tool("view", {})

    tools, refused, viewed = anyio.run(session)
    assert len(tools) == 9
    assert refused.is_error and "cannot hold the memory" in refused.content[0].text
    assert not viewed.is_error


def test_describing_the_tools_imports_neither_a_feature_nor_the_store():
    program = "import sys; from carryforward.mcp.server import build; build(None); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"carryforward.project", "sqlalchemy"}.intersection(loaded)
