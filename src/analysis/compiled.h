/* A compiler's report, in a section of its own so that nobody takes it for a measurement. */
#ifndef RP_ANALYSIS_COMPILED_H
#define RP_ANALYSIS_COMPILED_H

#include "analysis/options.h"
#include "capture/compiled.h"
#include "report/report.h"

rp_error *rp_section_compiled(const rp_compiled *compiled, const rp_options *options,
                              rp_report *report);

#endif
