/* What the test programs share. They make their handles with OpenCL itself, as a user does. */

#define CL_TARGET_OPENCL_VERSION 120
#include <clkit.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == CL_SUCCESS)
#define NO_EVENTS 0, NULL, NULL

/* Makes a buffer from an array, or reads a buffer into one. */
#define BUFFER(array) buffer_of(CL_MEM_READ_WRITE, sizeof(array), array)
#define READ(buffer, array) \
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(array), array, NO_EVENTS))

/* Checks that a buffer starts with these elements. */
#define HOLDS(buffer, type, ...)                                \
    do {                                                        \
        const type expected[] = {__VA_ARGS__};                  \
        type found[sizeof expected / sizeof(type)];             \
        READ(buffer, found);                                    \
        CHECK(memcmp(found, expected, sizeof expected) == 0);   \
    } while (0)

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static inline void check(int holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nthe last error: %s\n", file, line, text, clkit_last_error());
        fflush(stderr);
        _Exit(1);
    }
}

static inline cl_command_queue new_queue(cl_command_queue_properties properties) {
    cl_command_queue made = clCreateCommandQueue(context, device, properties, NULL);
    CHECK(made != NULL);
    return made;
}

static inline void start(void) {
    cl_platform_id platform;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = new_queue(0);
}

static inline cl_mem buffer_of(cl_mem_flags flags, size_t size, void *data) {
    cl_mem made = clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size, data, NULL);
    CHECK(made != NULL);
    return made;
}

static inline cl_mem sub_buffer(cl_mem whole, size_t origin, size_t size) {
    cl_buffer_region region = {origin, size};
    cl_mem made = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(made != NULL);
    return made;
}
