# SPDX-License-Identifier: GPL-2.0
"""An HTTP service that tells systemd when it is listening."""

import http.server
import os
import socket

server = http.server.HTTPServer(("127.0.0.1", 8080), http.server.BaseHTTPRequestHandler)
with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notification:
    notification.sendto(b"READY=1", os.environ["NOTIFY_SOCKET"])
server.serve_forever()
