"""Builds synthetic traces in the layout of torch.profiler. Times are in microseconds."""

import json
from contextlib import contextmanager

from support import Case

H100 = {"name": "NVIDIA H100 80GB HBM3", "numSms": 132, "computeMajor": 9, "computeMinor": 0}
MAIN, AUTOGRAD = 1, 2


class Tensor:
    def __init__(self, dtype, *dims, strides=None):
        self.dtype, self.dims, self.strides = dtype, list(dims), strides or []


def bf16(*dims, **options):
    return Tensor("c10::BFloat16", *dims, **options)


def fp32(*dims):
    return Tensor("float", *dims)


def i64(*dims):
    return Tensor("long int", *dims)


def describe(value):
    """An argument's items of Input Dims, Input type, Input Strides and Concrete Inputs."""
    if isinstance(value, Tensor):
        return value.dims, value.dtype, value.strides, ""
    if value is None:
        return [], "", [], ""
    return [], "ScalarList" if isinstance(value, list) else "Scalar", [], str(value)


class Trace:
    """The host's clock advances by 1 at each start and end. The GPU runs its work in turn."""

    def __init__(self, device=H100):
        self.device, self.events, self.thread = device, [], MAIN
        self.now = self.gpu_free = 1000
        self.correlation = 0

    def add(self, category, name, start, duration, **args):
        place = {"pid": 7, "tid": self.thread}
        times = {"ts": start, "dur": duration}
        self.events.append(
            {"ph": "X", "cat": category, "name": name, **place, **times, "args": args}
        )

    @contextmanager
    def slice(self, category, name, **args):
        start = self.now = self.now + 1
        yield
        self.now += 2
        self.add(category, name, start, self.now - start, **args)

    def range(self, name):
        return self.slice("user_annotation", name)

    def module(self, name):
        return self.slice("python_function", "nn.Module: " + name)

    def operator(self, name, *arguments, sequence=None, has_values=True):
        keys = ["Input Dims", "Input type", "Input Strides", "Concrete Inputs"]
        args = dict(zip(keys[: 4 if has_values else 2], zip(*map(describe, arguments))))
        numbers = {} if sequence is None else {"Sequence number": sequence}
        return self.slice("cpu_op", name, **args, **numbers)

    @contextmanager
    def node(self, name, sequence, *gradients):
        """A node of the backward pass, on autograd's thread."""
        self.thread = AUTOGRAD
        with (
            self.operator("autograd::engine::evaluate_function: " + name, sequence=sequence),
            self.operator(name, *gradients, sequence=sequence),
        ):
            yield
        self.thread = MAIN

    def call(self, name, **args):
        self.correlation += 1
        self.now += 2
        self.add("cuda_runtime", name, self.now - 1, 1, correlation=self.correlation, **args)

    def kernel(self, name, duration, **launch):
        start = max(self.now, self.gpu_free)
        self.gpu_free = start + duration
        place = {"device": 0, "stream": 7, "correlation": self.correlation}
        block = {"block": [32, 1, 1]} if launch else {}
        self.add("kernel", name, start, duration, **place, **(block | launch))

    def launch(self, name="kernel", duration=10, **launch):
        self.call("cudaLaunchKernel")
        self.kernel(name, duration, **launch)

    def run(self, name, *arguments, kernel="kernel", duration=10, **options):
        with self.operator(name, *arguments, **options):
            self.launch(kernel, duration)

    def write(self, path):
        devices = [{"id": 0, "sharedMemPerMultiprocessor": 1, **self.device}]
        path.write_text(json.dumps({"deviceProperties": devices, "traceEvents": self.events}))
        return path


class TraceCase(Case):
    def save(self, trace, name="trace.json"):
        return trace.write(self.folder / name)

    def rows(self, trace, sql, *args):
        rows = self.report("query", self.save(trace), sql, *args).tables["query"]["rows"]
        return [tuple(row.values())[1:] for row in rows]
