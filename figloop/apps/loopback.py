"""Where figloop's servers listen."""

import socket

from figloop.errors import InputError


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise InputError(f"Port {port} cannot be used ({error}). Choose another --port.") from None
