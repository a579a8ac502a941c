"""Brokers and processes for the network's tests. Each listens on loopback, and is started and ended here."""

import getpass
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from real_parts import ROOT, free_port, program

PASSWORD = "p@ss/w0rd"


def until(condition, seconds=60):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the wait timed out"
        time.sleep(0.02)
    return value


class Mosquitto:
    """With `guarded`, it has the settings of examples/: TLS, a password and the access rules."""

    def __init__(self, folder, guarded):
        self.folder, self.port = Path(folder), free_port()
        self.folder.mkdir(exist_ok=True)
        self.url = f"mqtt://127.0.0.1:{self.port}"
        settings = "listener 8883\nallow_anonymous true\nset_tcp_nodelay true\n"
        if guarded:
            self.url = f"mqtts://cook:p%40ss%2Fw0rd@127.0.0.1:{self.port}"
            self.certificate = str(self.folder / "server.crt")
            settings = (ROOT / "examples/mosquitto.conf").read_text()
            shutil.copy(ROOT / "examples/mosquitto.acl", self.folder)
            self._run("mosquitto_passwd", f"-c -b passwords cook {PASSWORD}")
            self._run(
                "openssl",
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test "
                "-addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt",
            )
        assert "listener 8883\n" in settings
        settings = settings.replace("listener 8883\n", f"listener {self.port} 127.0.0.1\n")
        (self.folder / "mosquitto.conf").write_text(f"{settings}user {getpass.getuser()}\n")

    def __enter__(self):
        command = [program("mosquitto"), "-c", "mosquitto.conf"]
        self.process = subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)
        until(self._listens)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def sign_by_an_authority(self):
        """Returns its certificate, which has no keyUsage, as openssl's usual recipe leaves it."""
        key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
        self._run("openssl", f"req -x509 {key} -days 2 -subj /CN=authority -keyout ca.key -out ca.crt")
        self._run(
            "openssl",
            "req -x509 -key server.key -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1 "
            "-CA ca.crt -CAkey ca.key -out server.crt",
        )
        return str(self.folder / "ca.crt")

    def restart(self):
        self.__exit__()
        self.__enter__()

    def _listens(self):
        assert self.process.poll() is None, "mosquitto did not start"
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True

    def _run(self, name, arguments):
        subprocess.run([program(name), *arguments.split()], cwd=self.folder, check=True, capture_output=True)


class Process:
    """A Python program, with what it has printed so far."""

    def __init__(self, name, *arguments):
        self._out, self._err = Path(f"{name}.out"), Path(f"{name}.err")
        with self._out.open("wb") as out, self._err.open("wb") as err:
            self.process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=out, stderr=err)

    @property
    def out(self):
        return self._out.read_text(encoding="utf-8")

    @property
    def err(self):
        return self._err.read_text(encoding="utf-8")

    def says(self, pattern, times=1):
        """Wait until it has printed this so many times, and give the matches."""

        def found():
            ended = self.process.poll() is not None
            matches = re.findall(pattern, self.out + self.err)
            assert len(matches) >= times or not ended, self.err
            return matches if len(matches) >= times else None

        return until(found)

    def invites(self, count=1):
        return self.says(r"coplay join (\S+)\n", count)

    def wait(self):
        return self.process.wait(120)

    def kill(self):
        self.process.kill()
        self.process.wait()
