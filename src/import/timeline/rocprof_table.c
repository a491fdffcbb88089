#include "import/timeline/rocprof_table.h"

#include <stdlib.h>

/* clang-format off */
const char *const rp_rocprof_spellings[ROLES] = {
    "Start_Timestamp BeginNs", "End_Timestamp EndNs", "Process_Id pid", "Thread_Id tid",
    "Correlation_Id", "Agent_Id", "Stream_Id", "Queue_Id", "Dispatch_Id Index", "Kernel_Name",
    "Grid_Size grd", "Grid_Size_X", "Grid_Size_Y", "Grid_Size_Z",
    "Workgroup_Size wgr", "Workgroup_Size_X", "Workgroup_Size_Y", "Workgroup_Size_Z",
    "LDS_Block_Size LDS_Per_Workgroup lds Group_Segment_Size",
    "Scratch_Size Scratch_Per_Workitem scr Private_Segment_Size",
    "VGPR_Count Arch_VGPR vgpr", "Accum_VGPR_Count Accum_VGPR",
    "Counter_Name", "Counter_Value", "Domain", "Function", "Direction",
    "Source_Agent_Id", "Destination_Agent_Id", "Bytes", "GPU_ID",
    "Node_Id", "Logical_Node_Id", "Agent_Type", "Cu_Count", "Name", "Product_Name",
    "Kernel_Id Queue_Index SGPR fbar Wave_Size sig obj DispatchNs CompleteNs DurationNs",
};
/* clang-format on */

void rp_rocprof_table_deinit(table *f)
{
    rp_csv_deinit(&f->csv);
    free(f->others.at);
}

static role role_of(rp_str name)
{
    for (role r = 0; r < ROLES; r++)
        for (const char *at = rp_rocprof_spellings[r]; *at; at += *at == ' ') {
            char word[32] = "";
            size_t size = strcspn(at, " ");
            if (rp_str_like(name, memcpy(word, at, size)))
                return r;
            at += size;
        }
    return ROLES;
}

static bool is_known(rp_str name)
{
    return role_of(name) != ROLES;
}

static kind kind_of(const table *f)
{
    if (has(f, KERNEL) && has(f, COUNTER) && has(f, VALUE))
        return LONG_COUNTERS;
    if (has(f, KERNEL))
        return has(f, OLD_GPU) ? WIDE_COUNTERS : has(f, START) ? KERNELS : KINDS;
    if (has(f, START) && has(f, END))
        return has(f, DOMAIN) && has(f, FUNCTION) ? CALLS : has(f, DIRECTION) ? COPIES : KINDS;
    return has(f, NODE) && has(f, AGENT_TYPE) ? AGENTS : KINDS;
}

rp_error *rp_rocprof_table_open(table *f, const char *path)
{
    f->kind = KINDS;
    RP_TRY(rp_csv_open(&f->csv, path));
    RP_TRY(rp_error_wrap(rp_csv_find_header(&f->csv, is_known, 3), "%s", path));
    memset(f->columns, 0xff, sizeof f->columns);
    f->width = f->csv.fields.count;
    while (f->width && !f->csv.fields.at[f->width - 1].text.size)
        f->width--;
    for (uint32_t i = 0; i < f->width; i++) {
        role r = role_of(f->csv.fields.at[i].text);
        if (r == ROLES)
            RP_NEED(!f->csv.fields.at[i].text.size || rp_vec_push(&f->others, i));
        else if (!has(f, r))
            f->columns[r] = i;
    }
    f->kind = kind_of(f);
    return NULL;
}
