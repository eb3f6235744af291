"""Real itsc and Prefect processes, with a home folder and a port of their own."""

import os
import re
import signal
import subprocess
import sys
import time

import httpx

PATIENCE = 240


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.5)
    return found


class Process:
    def __init__(self, log, command, environment):
        self.log = log
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                [sys.executable, *map(str, command)],
                env=environment,
                cwd=log.parent,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8", errors="replace")

    def wait_to_say(self, pattern):
        def said():
            ended = self.process.poll() is not None
            found = re.search(pattern, self.output)
            assert found or not ended, self.output
            return found

        return wait_for(said)

    def finish(self):
        return self.process.wait(PATIENCE)

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.finish()

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(15)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


class Machine:
    """Starts processes that see nothing of the real user's Prefect settings."""

    def __init__(self, home):
        self.home, self.processes = home, []
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PREFECT_")}
        self.environment = inherited | {
            "HOME": str(home),
            "USERPROFILE": str(home),
            "PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "5",
        }

    def start(self, *command, **environment):
        log = self.home / f"{len(self.processes)}.log"
        self.processes.append(Process(log, command, self.environment | environment))
        return self.processes[-1]

    def serve(self, *folders):
        process = self.start("-m", "itsc.cli", "serve", *folders)
        process.wait_to_say("Serving")
        return process

    def join(self, address, password):
        """From now on, processes use this server."""
        self.environment |= {
            "PREFECT_HOME": str(self.home / "client"),
            "PREFECT_API_URL": f"{address}/api",
            "PREFECT_API_AUTH_STRING": password,
            "PREFECT_WORKER_QUERY_SECONDS": "2",
            "DO_NOT_TRACK": "1",
        }
        self.api = httpx.Client(
            base_url=f"{address}/api",
            auth=tuple(password.split(":")),
            timeout=PATIENCE,
            trust_env=False,
        )

    def ask(self, path, method="POST", **body):
        def answered():
            # A server on SQLite asks its clients to try again while it is busy.
            response = self.api.request(method, path, json=body)
            return response.status_code != httpx.codes.SERVICE_UNAVAILABLE and response

        response = wait_for(answered).raise_for_status()
        return response.json() if response.content else None

    def deployment(self, flow, name):
        named = {"flows": {"name": {"any_": [flow]}}, "deployments": {"name": {"like_": name}}}
        [found] = self.ask("/deployments/filter", **named)
        return found

    def runs(self, deployment, *states):
        chosen = {
            "deployment_id": {"any_": [deployment["id"]]},
            "state": {"type": {"any_": states}},
        }
        return self.ask("/flow_runs/filter", flow_runs=chosen)

    def stop(self):
        for process in reversed(self.processes):
            process.stop()
