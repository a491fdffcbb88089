/* In place of ptrace, a file in the current folder hands the settings to the app's `serve`. */
#include "fake.h"

#include <string.h>
#include <unistd.h>

__attribute__((visibility("default"))) int rocattach_attach(int pid)
{
    FILE *file = access("serving", F_OK) == 0 && pid > 0 ? fopen("attaching", "w") : NULL;
    if (!file)
        return 1;
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, "ROCPROF", strlen("ROCPROF")) == 0)
            fprintf(file, "%s\n", *entry);
    return fclose(file) || rename("attaching", "attached");
}

__attribute__((visibility("default"))) int rocattach_detach(int pid)
{
    while (access("served", F_OK) != 0)
        usleep(1000);
    FAKE_REQUIRE(unlink("attached") == 0);
    while (access("serving", F_OK) == 0)
        usleep(1000);
    return pid <= 0;
}
