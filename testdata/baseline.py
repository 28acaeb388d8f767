"""The benchmark's baseline: a thread takes one call at a time and has a timer run it, with no receipt or step."""

import json
import socket
import threading

import bpy

listener = socket.create_server(("127.0.0.1", 0))
bpy.app.driver_namespace["baseline"] = listener.getsockname()[1]


def serve():
    with listener, listener.accept()[0] as client:
        while request := client.recv(1 << 16):

            def run(request=request):
                exec(json.loads(request)["params"]["code"], {"bpy": bpy})
                client.sendall(b'{"status": "success"}')

            bpy.app.timers.register(run)


threading.Thread(target=serve, daemon=True).start()
