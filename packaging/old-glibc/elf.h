/* For the tarball: an old glibc does not know AMD's GPUs. */
#include_next <elf.h>

#ifndef EM_AMDGPU
#define EM_AMDGPU 224
#endif
