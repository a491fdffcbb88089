/* A server of the Model Context Protocol on a pair of streams; docs/mcp.md describes it. */
#ifndef RP_MCP_H
#define RP_MCP_H

#include "workspace/workspace.h"

typedef struct {
    int input, output;  /* Descriptors. A message is one line. */
    int stop;           /* Serving ends once this descriptor is readable. */
    rp_strings roots;   /* Only captures under these are opened. */
    rp_inquiry inquiry; /* What every question starts from. */
} rp_mcp_setting;

/*
 * Serves until the input ends. The calling thread reads, and answers quick requests. Another thread
 * runs the tools one after another, so that a cancellation is noticed while they work.
 */
rp_error *rp_mcp_serve(const rp_mcp_setting *setting);

#endif
