import os
import sys

import anyio
from mcp import Client, StdioServerParameters

from carryforward.records.note import NoteDelivered
from tests.work import invoice_session


def test_the_real_client_searches_and_gets_a_note_from_the_real_command(memory):
    memory.ingest([invoice_session()])
    arguments = ["-m", "carryforward", "mcp", "--project", "shop"]

    async def session():
        async with Client(StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ})) as client:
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
