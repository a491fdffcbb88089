/* The library is loaded at first use, so that no other command waits for it or needs it. */
#include "io/md5.h"

#include "io/library.h"

#include <stdio.h>

typedef char *libmd_function(const void *bytes, size_t size, char *hex);
typedef uint8_t *openssl_function(const void *bytes, size_t size, uint8_t *digest);

/* conda-forge has no libmd, but every prefix of its has OpenSSL. */
rp_error *rp_md5_of(rp_str bytes, rp_md5 *digest)
{
    libmd_function *to_hex;
    if (rp_library_bind("libmd.so.0", (const char *[]){"MD5Data"}, 1, (void *)&to_hex)) {
        to_hex(bytes.at, bytes.size, digest->hex);
        return NULL;
    }
    openssl_function *to_bytes;
    uint8_t sum[16];
    if (!rp_library_bind("libcrypto.so.3", (const char *[]){"MD5"}, 1, (void *)&to_bytes) ||
        !to_bytes(bytes.at, bytes.size, sum))
        return rp_bad_input("hashes need libmd or OpenSSL 3; install libmd0 or libmd");
    for (size_t i = 0; i < sizeof sum; i++)
        snprintf(digest->hex + 2 * i, 3, "%02x", sum[i]);
    return NULL;
}
