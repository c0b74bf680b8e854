#!/usr/bin/python3
"""A UCI engine that says what script.json, in the working folder, tells it to.

    greeting  what it says before uciok
    searches  what it answers to go, by the number of moves in the last position command
    fault     Python to run in place of the answer to the command `on`, the first `times` times

It adds each command to commands.log, and the id of each process to processes.log.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

script = json.loads(Path("script.json").read_text())


def log(name, line):
    with open(name, "a") as file:
        print(line, file=file)


def say(text):
    print(text, flush=True)


def hang():
    log("processes.log", subprocess.Popen(["sleep", "100"]).pid)
    log("hung.log", "")
    time.sleep(100)


def fails_at(word):
    if word != script.get("on"):
        return False
    log("faults.log", word)
    return len(Path("faults.log").read_text().split()) <= script.get("times", sys.maxsize)


log("processes.log", os.getpid())
plies = 0
for command in sys.stdin:
    log("commands.log", command.strip())
    word = command.split()[0]
    if fails_at(word):
        exec(script["fault"])
    elif word == "uci":
        say(script["greeting"] + "\nuciok")
    elif word == "isready":
        say("readyok")
    elif word == "position":
        plies = len(command.partition(" moves ")[2].split())
    elif word == "go":
        say(script["searches"][plies])
    elif word == "quit":
        break
