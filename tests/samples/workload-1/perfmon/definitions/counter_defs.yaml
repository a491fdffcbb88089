rocprofiler-sdk:
  counters:
  - {name: "TCC_MISS_sum", description: "", properties: [], definitions: [{architectures: [gfx942], expression: "reduce(TCC_MISS,sum)"}]}
  - {name: "TCC_HIT_sum", description: "", properties: [], definitions: [{architectures: [gfx942], expression: "reduce(TCC_HIT,sum)"}]}
  - name: CPC_CPC_STAT_BUSY
    definitions:
    - {architectures: [gfx942], block: CPC, event: 1}
  - name: CPC_CPC_STAT_IDLE
    definitions:
    - {architectures: [gfx942], block: CPC, event: 1}
  - name: CPC_CPC_STAT_STALL
    definitions:
    - {architectures: [gfx942], block: CPC, event: 1}
  - name: CPC_CPC_TCIU_BUSY
    definitions:
    - {architectures: [gfx942], block: CPC, event: 1}
  - name: CPC_CPC_TCIU_IDLE
    definitions:
    - {architectures: [gfx942], block: CPC, event: 1}
  - name: CPC_CPC_UTCL2IU_BUSY
    definitions:
    - {architectures: [gfx942], block: CPC, event: 1}
  - name: CPC_CPC_UTCL2IU_IDLE
    definitions:
    - {architectures: [gfx942], block: CPC, event: 1}
  - name: CPC_ME1_BUSY_FOR_PACKET_DECODE
    definitions:
    - {architectures: [gfx942], block: CPC, event: 1}
  - name: CPC_ME1_DC0_SPI_BUSY
    definitions:
    - {architectures: [gfx942], block: CPC, event: 1}
  - name: CPC_UTCL1_STALL_ON_TRANSLATION
    definitions:
    - {architectures: [gfx942], block: CPC, event: 1}
  - name: CPF_CMP_UTCL1_STALL_ON_TRANSLATION
    definitions:
    - {architectures: [gfx942], block: CPF, event: 1}
  - name: CPF_CPF_STAT_BUSY
    definitions:
    - {architectures: [gfx942], block: CPF, event: 1}
  - name: CPF_CPF_STAT_IDLE
    definitions:
    - {architectures: [gfx942], block: CPF, event: 1}
  - name: CPF_CPF_STAT_STALL
    definitions:
    - {architectures: [gfx942], block: CPF, event: 1}
  - name: CPF_CPF_TCIU_BUSY
    definitions:
    - {architectures: [gfx942], block: CPF, event: 1}
  - name: CPF_CPF_TCIU_IDLE
    definitions:
    - {architectures: [gfx942], block: CPF, event: 1}
  - name: CPF_CPF_TCIU_STALL
    definitions:
    - {architectures: [gfx942], block: CPF, event: 1}
  - name: GRBM_COUNT
    definitions:
    - {architectures: [gfx942], block: GRBM, event: 1}
  - name: GRBM_GUI_ACTIVE
    definitions:
    - {architectures: [gfx942], block: GRBM, event: 1}
  - name: GRBM_SPI_BUSY
    definitions:
    - {architectures: [gfx942], block: GRBM, event: 1}
  - name: SPI_CSN_BUSY
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_CSN_NUM_THREADGROUPS
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_CSN_WAVE
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_RA_BAR_CU_FULL_CSN
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_RA_LDS_CU_FULL_CSN
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_RA_REQ_NO_ALLOC
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_RA_REQ_NO_ALLOC_CSN
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_RA_RES_STALL_CSN
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_RA_SGPR_SIMD_FULL_CSN
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_RA_TGLIM_CU_FULL_CSN
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_RA_TMP_STALL_CSN
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_RA_VGPR_SIMD_FULL_CSN
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_RA_WAVE_SIMD_FULL_CSN
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_RA_WVLIM_STALL_CSN
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_SWC_CSC_WR
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SPI_VWC_CSC_WR
    definitions:
    - {architectures: [gfx942], block: SPI, event: 1}
  - name: SQC_DCACHE_ATOMIC
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_DCACHE_HITS
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_DCACHE_INFLIGHT_LEVEL
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_DCACHE_MISSES
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_DCACHE_MISSES_DUPLICATE
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_DCACHE_REQ
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_DCACHE_REQ_READ_1
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_DCACHE_REQ_READ_16
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_DCACHE_REQ_READ_2
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_DCACHE_REQ_READ_4
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_DCACHE_REQ_READ_8
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_ICACHE_HITS
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_ICACHE_INFLIGHT_LEVEL
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_ICACHE_MISSES
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_ICACHE_MISSES_DUPLICATE
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_ICACHE_REQ
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_TC_DATA_ATOMIC_REQ
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_TC_DATA_READ_REQ
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_TC_DATA_WRITE_REQ
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_TC_INST_REQ
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQC_TC_STALL
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_ACCUM_PREV_HIRES
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_ACTIVE_INST_ANY
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_ACTIVE_INST_FLAT
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_ACTIVE_INST_LDS
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_ACTIVE_INST_MISC
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_ACTIVE_INST_SCA
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_ACTIVE_INST_VALU
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_ACTIVE_INST_VMEM
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_BUSY_CU_CYCLES
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_BUSY_CYCLES
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_IFETCH
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_IFETCH_LEVEL
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_BRANCH
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_GDS
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_LDS
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_MFMA
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_SALU
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_SENDMSG
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_SMEM
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_ADD_F16
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_ADD_F32
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_ADD_F64
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_CVT
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_FMA_F16
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_FMA_F32
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_FMA_F64
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_INT32
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_INT64
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MFMA_BF16
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MFMA_F16
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MFMA_F32
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MFMA_F64
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MFMA_F8
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MFMA_I8
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MFMA_MOPS_BF16
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MFMA_MOPS_F16
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MFMA_MOPS_F32
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MFMA_MOPS_F64
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MFMA_MOPS_F8
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MFMA_MOPS_I8
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MUL_F16
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MUL_F32
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_MUL_F64
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_TRANS_F16
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_TRANS_F32
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VALU_TRANS_F64
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VMEM
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INSTS_VSKIPPED
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INST_LEVEL_LDS
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INST_LEVEL_SMEM
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_INST_LEVEL_VMEM
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_LDS_ADDR_CONFLICT
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_LDS_ATOMIC_RETURN
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_LDS_BANK_CONFLICT
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_LDS_IDX_ACTIVE
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_LDS_MEM_VIOLATIONS
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_LDS_UNALIGNED_STALL
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_LEVEL_WAVES
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_THREAD_CYCLES_VALU
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_VALU_MFMA_BUSY_CYCLES
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_VMEM_TA_ADDR_FIFO_FULL
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_VMEM_TA_CMD_FIFO_FULL
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_VMEM_WR_TA_DATA_FIFO_FULL
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_WAIT_ANY
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_WAIT_INST_ANY
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_WAVES
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_WAVES_RESTORED
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_WAVES_SAVED
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: SQ_WAVE_CYCLES
    definitions:
    - {architectures: [gfx942], block: SQ, event: 1}
  - name: TA_ADDR_STALLED_BY_TC_CYCLES
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_ADDR_STALLED_BY_TD_CYCLES
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_BUFFER_ATOMIC_WAVEFRONTS
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_BUFFER_COALESCED_READ_CYCLES
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_BUFFER_COALESCED_WRITE_CYCLES
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_BUFFER_READ_WAVEFRONTS
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_BUFFER_TOTAL_CYCLES
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_BUFFER_WAVEFRONTS
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_BUFFER_WRITE_WAVEFRONTS
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_DATA_STALLED_BY_TC_CYCLES
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_FLAT_ATOMIC_WAVEFRONTS
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_FLAT_READ_WAVEFRONTS
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_FLAT_WAVEFRONTS
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_FLAT_WRITE_WAVEFRONTS
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_TA_BUSY
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TA_TOTAL_WAVEFRONTS
    definitions:
    - {architectures: [gfx942], block: TA, event: 1}
  - name: TCC_ALL_TC_OP_INV_EVICT
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_ALL_TC_OP_WB_WRITEBACK
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_ATOMIC
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_BUBBLE
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_BUSY
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_CC_REQ
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_EA0_ATOMIC
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_EA0_ATOMIC_LEVEL
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_EA0_RDREQ
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_EA0_RDREQ_32B
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_EA0_RDREQ_DRAM
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_EA0_RDREQ_LEVEL
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_EA0_RD_UNCACHED_32B
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_EA0_WRREQ
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_EA0_WRREQ_64B
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_EA0_WRREQ_DRAM
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_EA0_WRREQ_LEVEL
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_EA0_WR_UNCACHED_32B
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_HIT
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_MISS
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_NC_REQ
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_NORMAL_EVICT
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_NORMAL_WRITEBACK
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_PROBE
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_READ
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_REQ
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_RW_REQ
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_STREAMING_REQ
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_TOO_MANY_EA_WRREQS_STALL
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_UC_REQ
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_WRITE
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCC_WRITEBACK
    definitions:
    - {architectures: [gfx942], block: TCC, event: 1}
  - name: TCP_ATOMIC_TAGCONFLICT_STALL_CYCLES
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_GATE_EN1
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_GATE_EN2
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_PENDING_STALL_CYCLES
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_READ_TAGCONFLICT_STALL_CYCLES
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TA_TCP_STATE_READ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_ATOMIC_WITHOUT_RET_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_ATOMIC_WITH_RET_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_CC_ATOMIC_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_CC_READ_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_CC_WRITE_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_NC_ATOMIC_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_NC_READ_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_NC_WRITE_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_READ_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_RW_ATOMIC_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_RW_READ_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_RW_WRITE_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_UC_ATOMIC_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_UC_READ_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_UC_WRITE_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCC_WRITE_REQ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCP_LATENCY
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TCR_TCP_STALL_CYCLES
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TOTAL_ACCESSES
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TOTAL_ATOMIC_WITHOUT_RET
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TOTAL_ATOMIC_WITH_RET
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TOTAL_CACHE_ACCESSES
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TOTAL_READ
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TOTAL_WRITE
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_TOTAL_WRITEBACK_INVALIDATES
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_UTCL1_PERMISSION_MISS
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_UTCL1_REQUEST
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_UTCL1_TRANSLATION_HIT
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_UTCL1_TRANSLATION_MISS
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TCP_WRITE_TAGCONFLICT_STALL_CYCLES
    definitions:
    - {architectures: [gfx942], block: TCP, event: 1}
  - name: TD_ATOMIC_WAVEFRONT
    definitions:
    - {architectures: [gfx942], block: TD, event: 1}
  - name: TD_COALESCABLE_WAVEFRONT
    definitions:
    - {architectures: [gfx942], block: TD, event: 1}
  - name: TD_LOAD_WAVEFRONT
    definitions:
    - {architectures: [gfx942], block: TD, event: 1}
  - name: TD_SPI_STALL
    definitions:
    - {architectures: [gfx942], block: TD, event: 1}
  - name: TD_STORE_WAVEFRONT
    definitions:
    - {architectures: [gfx942], block: TD, event: 1}
  - name: TD_TC_STALL
    definitions:
    - {architectures: [gfx942], block: TD, event: 1}
  - name: TD_TD_BUSY
    definitions:
    - {architectures: [gfx942], block: TD, event: 1}
