#include "base/vec.h"
#include "cli/command.h"

int main(int argc, char **argv)
{
    rp_return_large_arrays();
    return rp_main(argc, argv, NULL);
}
