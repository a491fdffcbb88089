"""Synthetic training loops with one fault each, as PyTorch's profiler or nsys would record them.

Times are in microseconds. A launch takes the host 10, and work starts at once on a free GPU.
"""

import contextlib

from faults import Run

SGEMM = "ampere_sgemm_128x64_nn"
BF16_GEMM = "ampere_bf16_s16816gemm_bf16_128x128_ldg8_f2f_nn"
ADD = "void at::native::vectorized_elementwise_kernel<4, CUDAFunctor_add<c10::BFloat16>>(int)"
SOFTMAX = "void softmax_warp_forward<c10::BFloat16>(int)"
TO_NHWC = "void cudnn::ops::nchwToNhwcKernel<float, float, float>(const float *, float *)"
HALF_CONVOLUTION = "void xmma_cudnn::implicit_gemm::dgrad::kernel<Ampere_hmma_fp32_traits>(int)"
LOADER = "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__"
STEPS = 6


class Loop(Run):
    """Without `operators`, it has only what nsys sees: calls, kernels and the step's range."""

    def __init__(self, operators):
        super().__init__()
        self.host = self.gpu = 1
        self.has_operators = operators

    @contextlib.contextmanager
    def within(self, name, category="cpu_op", **args):
        start = self.host
        yield
        if self.has_operators or category == "user_annotation":
            self.add(category, name, start, self.host - start, **args)

    def work(self, length, name=None, category="cpu_op"):
        with self.within(name, category) if name else contextlib.nullcontext():
            self.host += length

    def api(self, name, length):
        self.host += length
        return self.call(name, self.host - length, length)

    def run_on_gpu(self, category, name, length, link, **args):
        self.gpu = max(self.gpu, self.host) + length
        self.add(category, name, self.gpu - length, length, correlation=link, device=0, **args)
        self.events[-1]["args"]["stream"] = 7

    def launch(self, name, length, operator="aten::mm", **args):
        with self.within(operator, **args):
            self.run_on_gpu("kernel", name, length, self.api("cudaLaunchKernel", 10))

    def wait(self):
        self.api("cudaStreamSynchronize", max(self.gpu - self.host, 0) + 1)

    def transfer(self, route, length, size, operator):
        with self.within(operator):
            link = self.api("cudaMemcpyAsync", 5)
            self.run_on_gpu("gpu_memcpy", f"Memcpy {route}", length, link, bytes=size)
            self.wait()

    def upload(self):
        self.transfer("HtoD (Pinned -> Device)", 50, 1 << 20, "aten::to")

    def item(self):
        self.transfer("DtoH (Device -> Pinned)", 2, 4, "aten::item")


def write_loop(path, step, operators=True, first=None):
    loop = Loop(operators)
    for i in range(STEPS):
        with loop.within(f"ProfilerStep#{i}" if operators else f"step {i}", "user_annotation"):
            if first and not i:
                first(loop)
            step(loop)
    loop.wait()
    return loop.write(path, None)


def data_loading(loop):
    loop.work(30_000, LOADER)
    loop.upload()
    loop.launch(SGEMM, 10_000)
    loop.launch(ADD, 10, "aten::add")
    loop.item()


def precision(loop):
    for _ in range(4):
        loop.launch(SGEMM, 10_000)


def attention(loop):
    loop.launch(BF16_GEMM, 1000, "aten::bmm")
    loop.launch(ADD, 2000, "aten::add")
    loop.launch(SOFTMAX, 2000, "aten::_softmax")
    loop.launch(BF16_GEMM, 1000, "aten::bmm")
    loop.launch(BF16_GEMM, 4000, "aten::addmm")


def fusion(loop):
    loop.launch(BF16_GEMM, 4000)
    for _ in range(6):
        loop.launch(ADD, 1000, "aten::add")


def layout(loop):
    loop.launch(TO_NHWC, 2000, "aten::cudnn_convolution")
    loop.launch(HALF_CONVOLUTION, 8000, "aten::cudnn_convolution")


def slow_gemm(loop):
    loop.launch("cutlass_75_tensorop_bf16_s1688gemm_bf16_128x128_tn_align1", 6000)
    loop.launch(BF16_GEMM, 4000)


def compilation(loop):
    loop.work(90_000, "_compile.compile_inner (dynamo_timed)", "user_annotation")
    loop.launch(BF16_GEMM, 9989)
    loop.wait()


# By rule: the step, and the percentage of it that the catalog's constants save by a hand calculation.
REPLAYED_FAULTS = {
    "data_loading": (data_loading, 100 * 0.8 * 30_000 / 40_080),
    "precision": (precision, 100 * 0.9 * (1 - 1 / 16)),  # The GPU looks like an A100.
    "attention": (attention, 100 * (4000 + 0.1 * 2000) / 10_000),
    "fusion": (fusion, 100 * 0.7 * 5000 / 10_000),
    "layout": (layout, 100 * 0.9 * 2000 / 10_000),
    "slow_gemm": (slow_gemm, 100 * 0.5 * 6000 / 10_000),
    "compilation": (compilation, 100 * 0.9 * 90_000 / 100_000),
}
