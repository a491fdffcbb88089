/* `ridgepoint serve`, and `analyze --gui`: starts the server, and waits to be stopped. */
#include "cli/command.h"

#include "cli/console.h"
#include "serve/serve.h"

#include <pwd.h>
#include <signal.h>
#include <unistd.h>

enum { USUAL_PORT = 8050 };

static rp_error *announce(const rp_service *service)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    const struct passwd *user = getpwuid(getuid());
    char host[256] = "HOST";
    gethostname(host, sizeof host - 1);
    rp_buf_printf(&text, "Open http://127.0.0.1:%u/%s/\n", service->port, service->token);
    rp_buf_printf(&text, "From another machine, first run: ssh -N -L %u:127.0.0.1:%u %s%s%s\n",
                  service->port, service->port, user ? user->pw_name : "", user ? "@" : "", host);
    rp_buf_put(&text, "Whoever has that address can read what is served. Ctrl-C stops it.\n");
    if (!rp_service_has_page())
        rp_console_say("warning: ",
                       "this build had no Node.js, so it serves the plain HTML report");
    return rp_console_print(&text);
}

rp_error *rp_run_serve(const rp_invocation *invocation, const rp_arguments *a)
{
    rp_arguments of_serve = *a; /* `analyze --gui` has the defaults of `serve`. */
    of_serve.command = RP_SERVE;
    RP_AUTO(rp_service_stop)
    rp_service service = {.inquiry = invocation->inquiry,

                          .given = a};
    rp_options *options = &service.inquiry.options;
    const char *here = ".";
    sigset_t stops;
    int received;
    if (!rp_filter_is_empty(&options->filter) || options->blocks.count)
        rp_console_say("warning: ", "filters and -b have no effect here; choose in the page");
    options->filter = (rp_filter){0};
    options->blocks = (rp_strings){0};
    service.inquiry.query_seconds = rp_argument_amount(&of_serve, RP_OPT_timeout);
    service.takes_other_port = !a->values[RP_OPT_port].count;
    service.port = service.takes_other_port && !a->given[RP_OPT_random_port]
                       ? USUAL_PORT
                       : (uint16_t)rp_argument_whole(a, RP_OPT_port);
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    RP_TRY(rp_service_start(&service, invocation->paths.count ? &invocation->paths
                                                              : &(rp_strings){&here, 1, 1}));
    RP_TRY(announce(&service));
    sigwait(&stops, &received);
    pthread_sigmask(SIG_UNBLOCK, &stops, NULL); /* A second one does not wait for the clean-up. */
    return NULL;
}
