#include "io/bytes.h"

#include "io/archive.h"
#include "io/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

rp_error *rp_image_map(rp_image *image, const char *path)
{
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return rp_error_system(path, "open");
    bool is_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    size_t size = is_file ? (size_t)status.st_size : 0;
    void *mapped = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : NULL;
    rp_error *error = !is_file               ? rp_bad_input("%s: not a regular file", path)
                      : mapped == MAP_FAILED ? rp_error_system(path, "read")
                                             : NULL;
    close(descriptor);
    if (!error)
        *image = (rp_image){{mapped ? mapped : "", size}, .mapped = mapped};
    return error;
}

rp_error *rp_image_load(rp_image *image, const char *path)
{
    RP_TRY(rp_image_map(image, path));
    rp_str stored = image->bytes;
    if (stored.size < 4 ||
        (memcmp(stored.at, "\x1f\x8b", 2) != 0 && memcmp(stored.at, "\x28\xb5\x2f\xfd", 4) != 0))
        return NULL;
    rp_image_deinit(image);
    RP_TRY(rp_file_read(path, rp_inflation_limit(stored.size), &image->inflated));
    image->bytes = (rp_str){image->inflated.size ? image->inflated.at : "", image->inflated.size};
    return NULL;
}

void rp_image_deinit(rp_image *image)
{
    if (image->mapped)
        munmap(image->mapped, image->bytes.size);
    rp_buf_deinit(&image->inflated);
    *image = (rp_image){0};
}
