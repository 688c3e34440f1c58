"""Running the scripts of this folder."""

import atexit
import base64
import json
import shutil
import subprocess
from functools import cache
from pathlib import Path
from subprocess import PIPE

import numpy as np

from bearing_core.api.encoding import to_json
from harness.data import unavailable


@cache
def _node():
    """One process serves every test, since the engine is slow until it has been compiled."""
    if not (node := shutil.which("node")):
        unavailable("Node is not installed")
    command = [node, Path(__file__).with_name("jobs.js")]
    process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, encoding="utf-8")
    atexit.register(process.communicate)
    return process


def run(script, **job):
    node = _node()
    print(to_json({"script": script, "job": job}), file=node.stdin, flush=True)
    reply = json.loads(node.stdout.readline())
    assert "error" not in reply, reply["error"]
    return reply["answer"]


def unpacked(array):
    return np.frombuffer(base64.b64decode(array["bytes"]), array["dtype"])
