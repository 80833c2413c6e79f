"""An event loop with its own clock, network and processes, so that a whole cluster's run follows from one seed."""

import asyncio
import contextvars
import itertools
from functools import partial
from random import Random
from types import SimpleNamespace

_PROCESS = contextvars.ContextVar("process", default=None)


class Process:
    """Everything that is scheduled from inside it belongs to it, and waits while it is frozen."""

    def __init__(self, loop):
        self._loop = loop
        self.is_frozen = self.is_dead = False
        self.postponed, self.ends = [], []
        self._context = contextvars.copy_context()
        self._context.run(_PROCESS.set, self)
        loop.processes.append(self)

    def later(self, delay_s, callback, *arguments):
        self._loop.call_later(delay_s, callback, *arguments, context=self._context.copy())

    def spawn(self, coroutine):
        return self._loop.create_task(coroutine, context=self._context.copy())

    def freeze(self):
        self.is_frozen = True

    def thaw(self):
        if not self.is_dead:
            self.is_frozen, postponed, self.postponed = False, self.postponed, []
            for callback, arguments, context in postponed:
                self._loop.call_soon(callback, *arguments, context=context)

    def kill(self):
        self.is_frozen = self.is_dead = True
        for end in self.ends:
            end.abort()


class End(asyncio.Transport):
    """One end of a stream that keeps order, and now and then is slow."""

    def __init__(self, loop, process, protocol):
        super().__init__()
        self._loop, self.process, self._protocol = loop, process, protocol
        self._dice = Random(loop.dice.random())
        self._due_s = 0.0
        self._is_closed = False
        self.peer = None
        process.ends.append(self)

    def _send(self, callback, *arguments):
        delay_s = self._dice.uniform(0, 0.3 if self._dice.random() < 0.02 else 0.004)
        self._due_s = max(self._loop.time() + delay_s, self._due_s + 1e-6)
        self.peer.process.later(self._due_s - self._loop.time(), callback, *arguments)

    def write(self, data):
        if not self._is_closed:
            self._send(self.peer._receive, bytes(data))

    def _receive(self, data):
        if not self._is_closed:
            self._protocol.data_received(data)

    def vanish(self):
        """Close, and leave the other end half open."""
        if not self._is_closed:
            self._is_closed = True
            self.process.later(0, self._protocol.connection_lost, None)

    def close(self):
        if not self._is_closed:
            self.vanish()
            self._send(self.peer.vanish)

    abort = close

    def is_closing(self):
        return self._is_closed

    def get_write_buffer_size(self):
        return 0

    def set_write_buffer_limits(self, high=None, low=None):
        pass


class VirtualLoop(asyncio.BaseEventLoop):
    def __init__(self, dice):
        super().__init__()
        self.dice, self.processes, self.errors = dice, [], []
        self.set_exception_handler(lambda _, context: self.errors.append(context.get("exception") or context))
        self._now_s = 1_000.0
        self._selector = SimpleNamespace(select=self.pass_time)
        self._listeners, self._ports = {}, itertools.count(1)

    def time(self):
        return self._now_s

    def pass_time(self, timeout_s):
        assert timeout_s is not None, "nothing is left to happen"
        self._now_s += timeout_s

    def _process_events(self, events):
        pass

    def _write_to_self(self):
        pass

    def _unless_frozen(self, callback, arguments, context):
        if (process := context.get(_PROCESS)) is not None and process.is_frozen:
            process.postponed.append((callback, arguments, context))
        else:
            callback(*arguments)

    def call_soon(self, callback, *arguments, context=None):
        context = context or contextvars.copy_context()
        return super().call_soon(self._unless_frozen, callback, arguments, context, context=context)

    def call_at(self, when, callback, *arguments, context=None):
        context = context or contextvars.copy_context()
        return super().call_at(when, self._unless_frozen, callback, arguments, context, context=context)

    def run_in_executor(self, executor, function, *arguments):
        return asyncio.sleep(self.dice.uniform(0, 0.05), function(*arguments))

    async def create_server(self, factory, host, port):
        self._listeners[port := next(self._ports)] = _PROCESS.get(), factory
        socket = SimpleNamespace(getsockname=lambda: (host, port))
        return SimpleNamespace(sockets=[socket], close=partial(self._listeners.pop, port))

    async def create_connection(self, factory, host, port):
        await asyncio.sleep(self.dice.uniform(0, 0.002))
        process, accept = self._listeners.get(port, (None, None))
        if process is None or process.is_dead:
            raise ConnectionRefusedError
        ours, theirs = factory(), accept()
        near, far = End(self, _PROCESS.get(), ours), End(self, process, theirs)
        near.peer, far.peer = far, near
        ours.connection_made(near)
        process.later(0, theirs.connection_made, far)
        return near, ours

    def end_all(self):
        for process in self.processes:
            process.is_dead = False
            process.thaw()
        while tasks := asyncio.all_tasks(self):
            for task in tasks:
                task.cancel()
            self.run_until_complete(asyncio.wait(tasks))
        self.close()
