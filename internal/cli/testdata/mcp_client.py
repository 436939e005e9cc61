"""Drives `inquest mcp` with the official Python client. Usage: mcp_client.py INQUEST INCIDENT_FOLDER"""

import asyncio
import json
import os
import sys

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


async def main():
    server = StdioServerParameters(command=sys.argv[1], args=["mcp"], env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        print("tools:", *sorted(tool.name for tool in (await session.list_tools()).tools))

        async def call(tool, **arguments):
            return json.loads((await session.call_tool(tool, arguments)).content[0].text)

        verdict = await call("open_investigation", paths=[sys.argv[2]])
        reply = await call("propose_hypothesis", investigation=verdict["investigation"], component="payment", kind="memory")
        print(reply["verdict"]["status"], reply["verdict"]["headline"])


asyncio.run(main())
