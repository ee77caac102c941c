"""Serves a folder of skills on loopback with the official MCP SDK, as a peer that we did not write."""

import argparse
from pathlib import Path

from mcp.extensions.skills.server import Skills
from mcp.server.mcpserver import MCPServer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("port", type=int)
    options = parser.parse_args()
    skills = Skills(options.folder)
    server: MCPServer = MCPServer("sdk-peer", extensions=[skills], log_level="ERROR")
    server.run("streamable-http", host="127.0.0.1", port=options.port)


if __name__ == "__main__":
    main()
