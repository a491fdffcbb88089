/*
 * cut_off FILE SIZES WORD..: cuts FILE to each of the falling sizes, and runs the command line on
 * it. All is in one process, as a sanitized start costs more than most commands. It fails unless
 * each run gives a result or a message, which go to files, within a minute.
 */
#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    for (char *next = argv[2]; argc > 3 && *next; next += *next == ',') {
        long size = strtol(next, &next, 10);
        for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
            if (ftruncate(stream, 0) != 0 || lseek(stream, 0, SEEK_SET) != 0)
                return 1;
        alarm(60);
        int status = truncate(argv[1], size) == 0 ? rp_main(argc - 2, argv + 2, NULL) : -1;
        if (status < 0 || status > RP_EXIT_BAD_USAGE ||
            lseek(status ? STDERR_FILENO : STDOUT_FILENO, 0, SEEK_CUR) <= 0) {
            fprintf(stderr, "cut to %ld bytes, it exits with %d or says nothing\n", size, status);
            return 1;
        }
    }
    return argc <= 3;
}
