# What names tell: of kernels, ranges and Python functions. docs/operators.md describes the notation.
# The first rule that fits decides. A collective is known before any of these is tried.

kernels:
  # Inductor names a kernel after all the nodes that fed it, so only its prefix tells what it does.
  - {category: elementwise, words: [^triton_poi_, ^triton_for_]}
  - {category: softmax, words: &triton_reductions [^triton_red_, ^triton_per_, ^triton_spl_], and: [softmax]}
  - {category: normalisation, words: *triton_reductions, and: [_norm, rsqrt]}
  - {category: reduction, words: *triton_reductions}
  - {category: attention, words: [^triton_tem_], and: [flex_]}
  - {category: convolution, words: [^triton_tem_], and: [convolution]}
  - {category: gemm, words: [^triton_tem_, ^triton_mm, ^triton_bmm]}

  - {category: copy, words: [__amd_rocclr_, reshape_and_cache, concat_and_cache, store_kvcache, set_kv_buffer]}
  - {category: attention, words: [attn, attention, flash, fmha, sdpa, ^sage_, mla_, ^bwd_kernel_d, ^bwd_kernel_fuse, ^bwd_preprocess]}
  - {category: convolution,
     words: [conv_, conv1d, conv2d, conv3d, convol, convfwd, convbwd, asmconv, miopenconv, fprop, dgrad, wgrad, winograd,
             ^igemm_, implicit_gemm, scudnn, hcudnn, im2col, im2d2col, col2im, nchwtonhwc, nhwctonchw, ^batched_transpose_, bwd_weight]}
  - {category: gemm,
     words: [gemm, gemv, ^cijk_, ^nvjet_, matmul, mul_mat, ^bmm_, _mm_kernel, splitkreduce, wvsplitk, marlin, fused_moe_kernel,
             fmoe_, dot_kernel, cublas],
     unless: [fbgemm]}
  - {category: gemm, words: [gemm], and: ["cutlass::", "ck::"]}
  - {category: embedding, words: [embedding, embs_, indexselect, index_select, gather_kernel, get_rows, bounds_check_indices, linearize_index],
     unless: [rotary]}
  - {category: optimizer, words: [adam, sgd, lamb_, adagrad]}
  - {category: optimizer, words: [multi_tensor_apply], and: [adam, sgd, lambstage, adagrad]}
  - {category: softmax, words: [softmax, soft_max, cross_entropy]}
  - {category: elementwise, words: [distribution_]}
  - {category: normalisation,
     words: [norm, bn_fw, bn_bw, ln_fwd, ln_bwd, rowwisemoments, computefusedparams, gammabeta, computegradinput, computeinternalgradients]}
  - {category: copy, words: [catarray, transpose, permute, memcpy, memset, copy, concat, cpy_]}
  - {category: reduction,
     words: [reduce, reduction, scan, cumsum, sort, topk, top_k, argmax, histogram, routing, pool, nll_loss, moe_sum, moe_align, _sum_]}
  - {category: elementwise,
     words: [elementwise, pointwise, multi_tensor_apply, dropout, act_and_mul, silu, gelu, relu, swiglu, rotary, rope, quant, fill,
             subtensorop, optensor, scaletensor, scalepackedtensor, bin_bcast, upsample, _pad, arange, scatter, axpy, _add, add_, cast_,
             convert_]}
  - {category: convolution, words: [cudnn, miopen]}
  - {category: embedding, words: [fbgemm]}
  # Before PyTorch 2.1, Inductor's kernels had numbers for names.
  - {category: elementwise, words: [^triton__]}

# The letters after the layout in Tensile's names are the types: Cijk_Alik_Bljk_BBS_BH is BF16.
precisions:
  - {precision: fp4, words: [nvfp4, e2m1e2m1, float_e2m1, f4gemm, a4w4, fp4_gemm]}
  - {precision: fp8, words: [e4m3, e5m2, fp8, float8, _f8, k_b8, _qq], unless: [fp8kvcachedatatype]}
  - {precision: int8, words: [_i8, int8_gemm, i8816gemm, i16832gemm, _imma, _s8s8]}
  - {precision: bf16, words: [bf16, bfloat16, df16b, k_bbs, k_bss, k_b_bs, k_b_ss, _tst_, _tss_]}
  - {precision: fp16, # cuDNN's hmma_fp32 multiplies halves, and only adds in FP32.
     words: [f16, fp16, half, float16, _hgemm, hcudnn, hmma_fp32, h884, h1688, h16816, k_hhs, k_hss, k_h_, k_hb_, k_hbh, _hsh_, _hss_]}
  - {precision: tf32, words: [tf32, tfloat32, s1688gemm, s16168gemm, s1688fprop, s1688dgrad, s1688wgrad, k_s_mx]}
  - {precision: fp64, words: [float64]}
  - {precision: fp32, words: [float, f32, fp32, _sgemm, scudnn, k_sb_, k_s_]}
  - {precision: fp64, words: [double, f64, _dgemm, d884gemm, k_db_, k_d_]}
  - {precision: int, item_bytes: 8, words: [<long, lambda(long]}
  - {precision: int, item_bytes: 4, words: [<int]}
  - {precision: bool, words: [functor<bool, reduceop<bool, lambda(bool)]}
  - {item_bytes: 1, words: [opaquetype<1]}
  - {item_bytes: 2, words: [opaquetype<2]}
  - {item_bytes: 4, words: [opaquetype<4]}
  - {item_bytes: 8, words: [opaquetype<8]}

# Whole words of a range's name. `functions` are patterns for Python's frames.
phases:
  - {phase: recompute, words: [recompute, recomputation], functions: ["*torch/utils/checkpoint.py(*): recompute_fn"]}
  - {phase: optimizer, words: [optimizer, optimiser, optim, zero_grad, clip_grad],
     functions: ["*torch/nn/utils/clip_grad.py(*", "*torch/optim/optimizer.py(*): wrapper", "*torch/amp/grad_scaler.py(*): unscale_"]}
  - {phase: backward, words: [backward, bwd, backprop], unless: [forward, fwd], functions: ["*torch/autograd/__init__.py(*): backward"]}
  - {phase: forward, words: [forward, fwd, training_step], unless: [backward, bwd]}

# Whole words of a range that is one step.
steps:
  - {words: [step, iteration, iter, batch],
     unless: [optimizer, optimiser, optim, scheduler, scaler, load, loader, data, fetch, get, wait, next, norm, copy, to, cub, thrust]}
  - {words: [execute], and: [generation]}
