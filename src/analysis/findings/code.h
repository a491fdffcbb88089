/* Instructions come before the rules. */
#ifndef RP_FINDINGS_CODE_H
#define RP_FINDINGS_CODE_H

#include "analysis/code/ledger.h"
#include "analysis/findings/docket.h"

/*
 * Gives the ledger's kernels their time and nearest ceiling from the last hearing, by demangled
 * name. `kernel_of` gets the kernel of each of its subjects, or RP_NONE.
 */
rp_error *rp_join_kernels(rp_ledger *ledger, const rp_docket *docket, rp_u32s *kernel_of);

/* With no `kernel_of` the code has a hearing of its own. */
rp_error *rp_hear_code(rp_docket *docket, const rp_ledger *ledger, const rp_u32s *kernel_of,
                       const char *case_name);

#endif
