/* The pinned transfers that transfer.rs measures, as a C programmer would write them. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) do { cl_int code = (call); if (code != CL_SUCCESS) fail(code, __LINE__); } while (0)

static cl_command_queue queue;
static cl_mem buffer;
static void *pinned;
static size_t size;

static void fail(cl_int code, int line) {
    fprintf(stderr, "pinned.c:%d: OpenCL error %d\n", line, code);
    exit(1);
}

void *c_pin(cl_device_id device, size_t bytes) {
    cl_int status;
    size = bytes;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK(status);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    CHECK(status);
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &status);
    CHECK(status);
    cl_mem host = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, size, NULL, &status);
    CHECK(status);
    pinned = clEnqueueMapBuffer(queue, host, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &status);
    CHECK(status);
    return pinned;
}

void c_upload(void) { CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, pinned, 0, NULL, NULL)); }

void c_download(void) { CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, pinned, 0, NULL, NULL)); }
