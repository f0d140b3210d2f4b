"""`pqv2x serve`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from pqv2x.cli.cryptography import load_plugins


def command(
    listen: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. Port 0 picks a free one.")
    ] = "tcp://127.0.0.1:5890",
    keys: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Require the CURVE keys in this folder, made if missing."),
    ] = None,
    no_keys: Annotated[
        bool, Option("--no-keys", help="Allow an address beyond loopback without keys.")
    ] = False,
    plugin: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A Python file of schemes or policies.")
    ] = None,
    max_sessions: Annotated[int, Option(min=1, help="How many clients to serve at once.")] = 64,
) -> None:
    """Serve cryptography and whole fleets to OMNeT++ simulations, over ZeroMQ."""
    from pqv2x.service import server
    from pqv2x.service.keys import CLIENT_FILE, KEYS_VARIABLE, service_keys

    plugins = [path.absolute() for path in plugin or ()]
    load_plugins(plugins)  # a broken one should fail now, not in every session
    listener = server.listen(listen, wider_allowed=no_keys or keys is not None)
    service = server.Server(listener, service_keys(keys) if keys else None, plugins, max_sessions)
    print(f"Listening on {service.address}", flush=True)
    if keys:
        print(f"Clients need {KEYS_VARIABLE}={keys.absolute() / CLIENT_FILE}", flush=True)
    service.serve_forever()
