/* `ridgepoint mcp`: gives the standard streams to the server. */
#include "mcp/mcp.h"
#include "cli/command.h"
#include "cli/console.h"
#include "io/process.h"

#include <fcntl.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* The streams move, so that a child such as `nsys export` can neither read nor write messages. */
static rp_error *take_streams(rp_mcp_setting *setting)
{
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    setting->input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    setting->output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (nothing < 0 || setting->input < 0 || setting->output < 0 ||
        dup2(nothing, STDIN_FILENO) < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return rp_error_system("the standard streams", "use");
    return NULL;
}

/* A signal ends it in good order, which removes the temporary copies of captures. */
static rp_error *watch_signals(rp_mcp_setting *setting)
{
    sigset_t signals;
    rp_process_stop_signals(&signals);
    if ((setting->stop = signalfd(-1, &signals, SFD_CLOEXEC)) < 0)
        return rp_error_system("signals", "watch");
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return NULL;
}

rp_error *rp_run_mcp(const rp_invocation *invocation, const rp_arguments *arguments)
{
    const char *here = ".";
    rp_mcp_setting setting = {.roots = invocation->paths.count ? invocation->paths
                                                               : (rp_strings){&here, 1, 1},
                              .inquiry = invocation->inquiry};
    setting.inquiry.query_seconds = rp_argument_amount(arguments, RP_OPT_timeout);
    RP_EACH (root, &setting.roots)
        RP_TRY(rp_file_stat(*root, &(rp_file){0}));
    if (isatty(STDIN_FILENO))
        rp_console_say("", "this is for an agent's MCP client to start; see `ridgepoint mcp "
                           "--help`. Ctrl-D ends it");
    RP_TRY(take_streams(&setting));
    RP_TRY(watch_signals(&setting));
    return rp_mcp_serve(&setting);
}
