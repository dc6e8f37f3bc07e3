"""`clausewise serve`."""

import importlib.util
import socket
import sys
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from model.bundle import RulebookReader
from pipelines.cli.reading import open_reader

_EXTRA = ("fastapi", "uvicorn", "mcp", "ruamel", "filelock")


def serve(host: str, port: int, log: Path | None, edit: bool, mcp: bool, **reader_options: Any) -> None:
    """Load the reader and all its models, and answer until the process is stopped."""
    if not all(map(importlib.util.find_spec, _EXTRA)):
        raise ClausewiseError("serve needs the serve extra. In your Clausewise checkout, run: pip install '.[serve]'")
    import uvicorn

    from pipelines.serve.app import OWN_HOSTS, make_app
    from pipelines.serve.dialogue_log import DialogueLog
    from pipelines.serve.editing import Editor
    from pipelines.serve.rulebook_file import RulebookFile
    from pipelines.serve.service import Service
    from pipelines.serve.worker import Worker

    if edit and (mcp or not reader_options["rulebook"]):
        raise ClausewiseError("--edit is a page for a --rulebook. It goes with neither --bundle nor --mcp.")
    if edit and host not in OWN_HOSTS:
        raise ClausewiseError("--edit lets whoever reaches it change your file, so it takes no other --host.")
    listener = None if mcp else _bound(host, port)  # Before the models load, so that a taken port is told at once.
    reader = open_reader(**reader_options)
    editor = (
        Editor(RulebookFile(reader_options["rulebook"]), reader)
        if edit and isinstance(reader, RulebookReader)
        else None
    )
    service = Service(reader, DialogueLog(log) if log else None)
    print("Loading the models.", file=sys.stderr, flush=True)
    reader.load_models()
    if listener is None:
        from pipelines.serve.mcp_tools import make_mcp_server

        return make_mcp_server(service, Worker()).run()
    # The access log would print a search's words.
    server = uvicorn.Server(uvicorn.Config(make_app(service, Worker(), editor), log_level="warning", access_log=False))
    listener.listen(server.config.backlog)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
    print(f"Serving at {address}" + f"\nCheck the rulebook at {address}edit" * edit, flush=True)
    return server.run([listener])


def _bound(host: str, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)[0]
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((address[0], port))
    except (OSError, OverflowError) as error:
        raise ClausewiseError(
            f"Cannot listen on {host}, port {port}: {error}. Pass another --host or --port."
        ) from None
    return listener
