"""Running the scripts of this folder."""

import base64
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np

from bearing_core.api.encoding import to_json
from harness.data import unavailable


def run(script, **job):
    if not (node := shutil.which("node")):
        unavailable("Node is not installed")
    command = [node, Path(__file__).with_name(script)]
    done = subprocess.run(command, input=to_json(job), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def unpacked(array):
    return np.frombuffer(base64.b64decode(array["bytes"]), array["dtype"])
