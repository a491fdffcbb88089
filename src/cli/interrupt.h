/* Ctrl-C, SIGTERM and SIGHUP: the program removes its drafts and private folders, and ends. */
#ifndef RP_INTERRUPT_H
#define RP_INTERRUPT_H

/* From now on, for those in $TMPDIR and the current folder. */
void rp_interrupt_start(void);

/* Also for those of this output, which is a file or a folder and need not exist. Takes NULL. */
void rp_interrupt_watch(const char *output);

#endif
