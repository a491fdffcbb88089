// The kernels that measure ceilings. hipRTC compiles them at run time, and they need no header.
// Each is named after its column of roofline.csv, and a matrix one exists only where the chip has
// the instruction. The catalog says which are run, and on how large a buffer.
// NAME_work is what a thread does in one round: bytes or operations. For a cache, a round is one
// load of each thread.

#define VECTOR(type, lanes) type __attribute__((ext_vector_type(lanes)))
#define THREAD __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define KERNEL(name, work)                                                                 \
    extern "C" { __attribute__((device, used)) double name##_work = work; }                \
    extern "C" __attribute__((global, amdgpu_flat_work_group_size(THREADS, THREADS))) void \
    name(void *data, unsigned long bytes, unsigned rounds)
#define INLINE static inline __attribute__((device, always_inline))

enum { THREADS = 256 };
typedef VECTOR(float, 4) quad;

// Keeps a value alive, in a register, without a store.
template <class T> INLINE void keep(T value) { asm volatile("" : : "v"(value)); }

KERNEL(HBMBw, 16)
{
    unsigned long i = (unsigned long)GROUP * THREADS + THREAD;
    ((double *)data)[bytes / 2 / sizeof(double) + i] = ((double *)data)[i];
}

// Workgroups start at different places, so that a nearer cache does not serve them from one another.
INLINE void read_again(void *data, unsigned long bytes, unsigned rounds)
{
    unsigned rows = bytes / (THREADS * sizeof(quad)), row = GROUP * 2654435761u / 256 % rows;
    quad sum = 0;
#pragma unroll 8
    for (unsigned round = 0; round < rounds; round++) {
        sum += ((quad *)data)[row * THREADS + THREAD];
        row = row + 1 == rows ? 0 : row + 1;
    }
    keep(sum);
}

KERNEL(MALLBw, sizeof(quad)) { read_again(data, bytes, rounds); }
KERNEL(L2Bw, sizeof(quad)) { read_again(data, bytes, rounds); }
KERNEL(L1Bw, sizeof(quad)) { read_again(data, bytes, rounds); }
KERNEL(L0Bw, sizeof(quad)) { read_again(data, bytes, rounds); }

// Dependent loads of a word each, with no two lanes on one bank.
KERNEL(LDSBw, sizeof(unsigned))
{
    __attribute__((shared)) unsigned table[THREADS];
    unsigned at = THREAD * sizeof *table;
    table[THREAD] = (THREAD + 64) % THREADS * sizeof *table;
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
#pragma unroll 16
    for (unsigned round = 0; round < rounds; round++)
        at = *(unsigned *)((char *)table + at);
    keep(at);
}

// Four chains of 64 multiply-adds on four lanes. A square cannot be folded; floats stay bounded.
template <class T> INLINE void multiply_add(void *data, unsigned rounds)
{
    typedef VECTOR(T, 4) four;
    const four *start = (four *)data + THREAD;
    four k = *start - (T)0.7, x[4];
    for (int i = 0; i < 4; i++)
        x[i] = start[i + 1];
#pragma nounroll
    for (unsigned round = 0; round < rounds; round++)
#pragma unroll
        for (int step = 0; step < 256; step++)
            x[step % 4] = x[step % 4] * x[step % 4] + k;
    four sum = x[0] + x[1] + x[2] + x[3];
    keep((double)(sum.x + sum.y + sum.z + sum.w));
}

#define ARITHMETIC(name, type) KERNEL(name, 2 * 1024) { multiply_add<type>(data, rounds); }
ARITHMETIC(FP16Flops, _Float16)
ARITHMETIC(FP32Flops, float)
ARITHMETIC(FP64Flops, double)
ARITHMETIC(I8Ops, unsigned char)
ARITHMETIC(I32Ops, unsigned)
ARITHMETIC(I64Ops, unsigned long)

// A chain of one instruction, which multiplies M x K by K x N for a whole wave.
#define MATRIX(name, m, n, k, In, Out, call)    \
    KERNEL(name, 2.0 * m * n * k / WAVE)        \
    {                                           \
        typedef In input;                       \
        typedef Out output;                     \
        input a = ((input *)data)[THREAD];      \
        output c = 0;                           \
        _Pragma("unroll 8") for (unsigned round = 0; round < rounds; round++) \
            c = __builtin_amdgcn_##call;        \
        keep(c);                                \
    }
#define MFMA(name, m, n, k, In, Out, builtin) MATRIX(name, m, n, k, In, Out, mfma_##builtin(a, a, c, 0, 0, 0))
#define SCALED(name, format) \
    MATRIX(name, 32, 32, 64, VECTOR(int, 8), f32x16, mfma_scale_f32_32x32x64_f8f6f4(a, a, c, format, format, 0, 0, 0, 0))
typedef VECTOR(float, 16) f32x16;
typedef VECTOR(int, 16) i32x16;

#if __gfx908__ || __gfx90a__ || __gfx940__ || __gfx941__ || __gfx942__ || __gfx950__
#define WAVE 64
MFMA(MFMAF32Flops, 32, 32, 2, float, f32x16, f32_32x32x2f32)
#if __gfx908__
MFMA(MFMABF16Flops, 32, 32, 4, VECTOR(short, 2), f32x16, f32_32x32x4bf16)
#else
MFMA(MFMAF64Flops, 16, 16, 4, double, VECTOR(double, 4), f64_16x16x4f64)
#endif
#if __gfx950__
MFMA(MFMAF16Flops, 32, 32, 16, VECTOR(_Float16, 8), f32x16, f32_32x32x16_f16)
MFMA(MFMABF16Flops, 32, 32, 16, VECTOR(__bf16, 8), f32x16, f32_32x32x16_bf16)
MFMA(MFMAI8Ops, 32, 32, 32, VECTOR(int, 4), i32x16, i32_32x32x32_i8)
SCALED(MFMAF8Flops, 0)
SCALED(MFMAF6Flops, 2)
SCALED(MFMAF4Flops, 4)
#else
MFMA(MFMAF16Flops, 32, 32, 8, VECTOR(_Float16, 4), f32x16, f32_32x32x8f16)
#if !__gfx908__
MFMA(MFMABF16Flops, 32, 32, 8, VECTOR(short, 4), f32x16, f32_32x32x8bf16_1k)
#endif
#if __gfx908__ || __gfx90a__
MFMA(MFMAI8Ops, 32, 32, 8, int, i32x16, i32_32x32x8i8)
#else
MFMA(MFMAI8Ops, 32, 32, 16, long, i32x16, i32_32x32x16_i8)
MFMA(MFMAF8Flops, 32, 32, 16, long, f32x16, f32_32x32x16_fp8_fp8)
#endif
#endif
#elif __GFX11__ && __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32)
#define WAVE 32
MATRIX(WMMAF16Flops, 16, 16, 16, VECTOR(_Float16, 16), VECTOR(float, 8), wmma_f32_16x16x16_f16_w32(a, a, c))
MATRIX(WMMABF16Flops, 16, 16, 16, VECTOR(short, 16), VECTOR(float, 8), wmma_f32_16x16x16_bf16_w32(a, a, c))
MATRIX(WMMAI8Ops, 16, 16, 16, VECTOR(int, 4), VECTOR(int, 8), wmma_i32_16x16x16_iu8_w32(true, a, true, a, c, false))
#endif
