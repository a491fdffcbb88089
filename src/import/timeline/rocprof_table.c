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
    "VGPR_Count Arch_VGPR vgpr", "Accum_VGPR_Count Accum_VGPR", "SGPR_Count SGPR",
    "Counter_Name", "Counter_Value", "Domain", "Function", "Direction",
    "Source_Agent_Id", "Destination_Agent_Id", "Bytes", "GPU_ID",
    "Node_Id", "Logical_Node_Id", "Agent_Type", "Name", "Product_Name",
    "Kernel_Id Queue_Index fbar Wave_Size sig obj DispatchNs CompleteNs DurationNs",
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

/* Other tools' tables have a kernel's name too, so a kind takes a second column of rocprof's. */
static kind kind_of(const table *f)
{
    bool has_times = has(f, START) || has(f, END);
    if ((has(f, COUNTER) || has(f, VALUE)) && (has(f, KERNEL) || has(f, DISPATCH)))
        return LONG_COUNTERS;
    if (has(f, OLD_GPU) && (has(f, KERNEL) || has(f, GROUP)) && !has(f, NODE))
        return WIDE_COUNTERS;
    if (has_times && (has(f, KERNEL) || has(f, GRID_X)))
        return KERNELS;
    if (has_times)
        return has(f, DOMAIN) ? CALLS : has(f, DIRECTION) || has(f, FROM) ? COPIES : KINDS;
    return has(f, NODE) && has(f, AGENT_TYPE) ? AGENTS : KINDS;
}

static role find_lacking(const table *f)
{
    static const role needs[KINDS][3] = {[AGENTS] = {NODE, NODE, NODE},
                                         [CALLS] = {FUNCTION, START, END},
                                         [KERNELS] = {KERNEL, START, END},
                                         [LONG_COUNTERS] = {KERNEL, COUNTER, VALUE},
                                         [WIDE_COUNTERS] = {KERNEL, KERNEL, KERNEL},
                                         [COPIES] = {DIRECTION, START, END}};
    for (size_t i = 0; f->kind < KINDS && i < RP_COUNT(needs[0]); i++)
        if (!has(f, needs[f->kind][i]))
            return needs[f->kind][i];
    return ROLES;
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
    f->lacking = find_lacking(f);
    return NULL;
}
