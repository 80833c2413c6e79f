"""Runs rendered pods as local processes, as a kubelet, KubeRay and the Services would. Only inside a namespace.

Each pod has its own address, its own mounts, a read-only root, and nothing in its environment but what the chart
and the Dockerfile give it.
"""

import asyncio
import base64
import itertools
import os
import re
import shlex
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import httpx

from cluster.local import programs
from loadtest.chaos.network import pass_on
from tests.deploy.tools import ROOT
from tests.stack import CACHE_DIR, run_aside
from tests.wire import eventually

OUTSIDE = "198.18.0.1"
"""Where pods reach the servers that a test starts."""


def sh(script):
    subprocess.run(["sh", "-ec", script], check=True)


class Pod:
    def __init__(self, cluster, template, ray_start=None):
        self._cluster, self._spec, self.labels = cluster, template["spec"], template["metadata"]["labels"]
        self.container, number = self._spec["containers"][0], next(cluster.numbers)
        self.address, self.folder = f"198.18.{number}.2", cluster.folder / f"{number}-{self.container['name']}"
        self.folder.mkdir()
        self._holder = subprocess.Popen(["unshare", "--net", "sleep", "infinity"])
        eventually(lambda: Path(f"/proc/{self._holder.pid}/ns/net").readlink() != Path("/proc/self/ns/net").readlink())
        self._enter = ["nsenter", f"--net=/proc/{self._holder.pid}/ns/net"]
        inside, router = shlex.join(self._enter), f"198.18.{number}.1"
        sh(f"""ip link add pod{number} type veth peer name eth0 netns {self._holder.pid}
            ip address add {router}/30 dev pod{number}; ip link set pod{number} up
            {inside} sh -ec 'ip address add {self.address}/30 dev eth0; ip link set eth0 up; ip link set lo up
                ip route add default via {router}'""")
        for container in self._spec.get("initContainers", ()):
            assert self._start(container).wait() == 0, self.output
        self.process = self._start(self.container, {"KUBERAY_GEN_RAY_START_CMD": ray_start} if ray_start else {})
        cluster.pods.append(self)

    def volume(self, name):
        (volume,) = [each for each in self._spec["volumes"] if each["name"] == name]
        folder = self.folder / name
        if not folder.exists():
            folder.mkdir()
            folder.chmod(0o1777)
            for key, text in (
                self._cluster.secrets[volume["secret"]["secretName"]].items() if "secret" in volume else ()
            ):
                (folder / key).write_text(text)
        return folder

    def _environment(self, container):
        secrets, found = self._cluster.secrets, {}
        for source in container.get("envFrom", ()):
            found |= secrets[source["secretRef"]["name"]]
        for each in container.get("env", ()):
            reference = each.get("valueFrom", {}).get("secretKeyRef")
            found[each["name"]] = (
                secrets[reference["name"]][reference["key"]] if reference else expand(each["value"], found)
            )
        return found

    def _start(self, container, more=None, command=None):
        environment = self._environment(container)
        command = command or [expand(word, environment) for word in container["command"] + container.get("args", [])]
        script = [
            f"mount --bind {self._cluster.hosts} /etc/hosts",
            "mount -t tmpfs none /opt",
            "mount -t tmpfs none /run",
        ]
        script += ["mkdir /opt/starshard", f"mount --bind {CACHE_DIR} /opt/starshard"]
        for mount in sorted(container.get("volumeMounts", ()), key=lambda each: each["mountPath"] == "/tmp"):
            source, target = self.volume(mount["name"]), mount["mountPath"]
            for needed in {ROOT, Path(sys.prefix), CACHE_DIR}:
                if needed.is_relative_to(target):
                    inner = source / needed.relative_to(target)
                    script += [f"mkdir -p {inner}", f"mount --bind {needed} {inner}"]
            script += [f"mkdir -p {target}", f"mount --rbind {source} {target}"]
        script += ["mount -o remount,bind,ro /", "cd /", 'exec "$@"']
        wrapped = [*self._enter, "unshare", "--mount", "sh", "-ec", "; ".join(script), "sh", *command]
        with (self.folder / "output").open("ab") as log:
            return subprocess.Popen(
                wrapped, env=self._cluster.image | environment | (more or {}), stdout=log, stderr=log
            )

    def execute(self, *command):
        """As `kubectl exec`. Returns what it printed."""
        before = len(self.output)
        assert self._start(self.container, command=command).wait(120) == 0, self.output[before:]
        return self.output[before:]

    @property
    def output(self):
        return (self.folder / "output").read_text()

    def port(self, name):
        return next((each["containerPort"] for each in self.container.get("ports", ()) if each["name"] == name), name)

    def passes(self, probe):
        assert self.process.poll() is None, self.output
        with suppress(OSError, httpx.HTTPError):
            if asked := self.container[probe].get("httpGet"):
                return httpx.get(
                    f"http://{self.address}:{self.port(asked['port'])}{asked['path']}", trust_env=False
                ).is_success
            socket.create_connection((self.address, self.port(self.container[probe]["tcpSocket"]["port"])), 1).close()
            return True
        return False

    def until_ready(self):
        for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
            if probe in self.container:
                eventually(lambda: self.passes(probe), 200)  # noqa: B023
        self._cluster.ready.append(self)
        return self

    def until_done(self):
        assert self.process.wait(250) == 0, self.output
        return self.output

    def delete(self):
        if self in self._cluster.ready:
            self._cluster.ready.remove(self)
        self.process.terminate()

    def until_gone(self):
        """Within its grace, and so without being killed."""
        return self.process.wait(self._spec["terminationGracePeriodSeconds"])


def expand(text, variables):
    return re.sub(r"\$\$|\$\((\w+)\)", lambda found: variables[found[1]] if found[1] else "$", text)


class Cluster:
    def __init__(self, folder, secrets):
        """secrets: those that the operator has made."""
        self.folder, self.secrets, self.hosts = folder, dict(secrets), folder / "hosts"
        self.numbers, self.pods, self.ready, self.outside_ports = itertools.count(1), [], [], {}
        self._services = {}
        found = [run_aside(programs.locate(each, CACHE_DIR)).parent for each in (programs.PG_DUMP, programs.REDIS)]
        self.image = {"PATH": os.pathsep.join(map(str, [Path(sys.executable).parent, *found, *os.get_exec_path()]))}
        self.image |= {"PYTHONUNBUFFERED": "1", "PYTHONPATH": str(ROOT)}
        self.hosts.write_text("127.0.0.1 localhost\n")
        sh(f"ip address replace {OUTSIDE}/32 dev lo; echo 1 > /proc/sys/net/ipv4/ip_forward")
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def apply(self, manifests):
        for (kind, name), manifest in manifests.items():
            if kind == "Secret":
                self.secrets.setdefault(name, {k: base64.b64decode(v).decode() for k, v in manifest["data"].items()})
            elif kind == "Service" and name not in self._services:
                address = self._services[name] = f"198.19.0.{next(self.numbers)}"
                sh(f"ip address replace {address}/32 dev lo; echo '{address} {name}' >> {self.hosts}")
                asyncio.run_coroutine_threadsafe(self._serve(name, address, manifest["spec"]), self._loop).result()

    def address_of(self, service):
        return self._services[service]

    async def _serve(self, name, address, spec):
        (port,) = spec["ports"]

        async def join(reader, writer):
            pods = [pod for pod in self.ready if spec["selector"].items() <= pod.labels.items()]
            targets = [(pod.address, pod.port(port.get("targetPort", port["port"]))) for pod in pods]
            targets += [("127.0.0.1", self.outside_ports[name])] if name in self.outside_ports else []
            with suppress(OSError, IndexError):
                far_reader, far_writer = await asyncio.open_connection(*targets[-1])
                await asyncio.gather(pass_on(reader, far_writer), pass_on(far_reader, writer))
            writer.close()

        await asyncio.start_server(join, address, port["port"])

    def start_pool(self, manifest):
        """Its head and one worker, with the command lines that KubeRay makes."""

        def ray_start(group, *more):
            flags = [f"--{key}={value}" for key, value in group["rayStartParams"].items()]
            usual = (
                "--block",
                "--dashboard-agent-listen-port=52365",
                "--metrics-export-port=8080",
                "--memory=2147483648",
            )
            return " ".join(["ray", "start", *more, *flags, *usual])

        assert manifest["metadata"]["annotations"]["ray.io/overwrite-container-cmd"] == "true"
        first, (others,) = manifest["spec"]["headGroupSpec"], manifest["spec"]["workerGroupSpecs"]
        head = Pod(self, first["template"], ray_start(first, "--head", "--no-monitor", "--dashboard-host=0.0.0.0"))
        address = f"--address={head.until_ready().address}:{head.port('gcs-server')}"
        return head, Pod(self, others["template"], ray_start(others, address)).until_ready()

    def stop(self):
        for pod in self.pods:
            pod.process.kill()
            print(f"--- {pod.folder.name}\n{pod.output[-3_000:]}")
        time.sleep(0.1)
