/* Unused scratch memory makes room for a buffer. The argument is a driver with 1 MiB of memory. */

#include "open.h"

enum { MEMORY = 1 << 20, KEYS = 50000 };

int main(int count, char **arguments) {
    CHECK(count == 2);
    start_with(arguments[1], 0);
    cl_mem keys, rest;
    OK(clkit_create_buffer(queue, KEYS, &keys));
    OK(clkit_sort(queue, CLKIT_U8, KEYS, keys, 0, NO_EVENTS));
    OK(cl->clFinish(queue));
    OK(clkit_create_buffer(queue, MEMORY - KEYS, &rest));
    CHECK(clkit_create_buffer(queue, KEYS, &rest) == CL_MEM_OBJECT_ALLOCATION_FAILURE);
    return 0;
}
