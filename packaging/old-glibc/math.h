/* For the tarball: before 2.27, glibc gives these words to System V's matherr. */
#include_next <math.h>

#undef DOMAIN
#undef SING
#undef OVERFLOW
#undef UNDERFLOW
#undef TLOSS
#undef PLOSS
#undef HUGE
