"""Clears level 1 of Marbles by following the hints: python bot.py [URL]"""

import json
import sys

import httpx
from websockets.sync.client import connect

site = sys.argv[1].rstrip("/") if sys.argv[1:] else "http://127.0.0.1:8000"
with httpx.Client(base_url=site, headers={"Referer": site}) as http:
    http.get("/").raise_for_status()
    http.headers["X-CSRFToken"] = http.cookies["csrftoken"]
    started = http.post("/rounds/", data={"game": "marbles", "level": 1})
    if "/rounds/" not in (location := started.headers.get("Location", "")):
        sys.exit(f"The site began no round for a guest. It answered {started.status_code}.")
    cookies = "; ".join(f"{name}={value}" for name, value in http.cookies.items())

url = f"{site.replace('http', 'ws', 1)}/ws/rounds/{location.split('/')[-2]}/"
with connect(url, additional_headers={"Cookie": cookies}) as socket:
    frame = json.loads(socket.recv())
    while not frame["state"]["over"]:
        socket.send(json.dumps({"type": "hint", "version": frame["version"]}))
        if not (move := (hint := json.loads(socket.recv())).get("move")):
            sys.exit(hint["message"])
        socket.send(json.dumps({"type": "move", "version": frame["version"], "move": move}))
        frame = json.loads(socket.recv())
        print(f"{move}: {frame['state']['score']} points")

print("Cleared {cleared} of {total} marbles in {moves} moves.".format(**frame["state"]))
