/* The commands that write a capture in another form, and the projects that one of them saves. */
#ifndef RP_CLI_EXPORT_H
#define RP_CLI_EXPORT_H

#include "cli/command.h"

rp_error *rp_run_export(rp_invocation *invocation, const rp_arguments *arguments);

/* att_setup.c */
rp_error *rp_run_att_setup(rp_invocation *invocation, const rp_arguments *arguments);

/*
 * project.c: if the one path given is a project, adds the flags of its view that were not given. A
 * command that takes several captures gets all of the project's. They are kept in `arena`.
 */
rp_error *rp_arguments_add_project(rp_arguments *arguments, rp_arena *arena);

#endif
