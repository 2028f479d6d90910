/* The launch that launch.rs measures, as a C programmer would write it. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) do { cl_int code = (call); if (code != CL_SUCCESS) fail(code, __LINE__); } while (0)

static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem buffers[4];

static void fail(cl_int code, int line) {
    fprintf(stderr, "launch.c:%d: OpenCL error %d\n", line, code);
    exit(1);
}

void c_prepare(size_t platform_index, size_t device_index, const char *source, size_t source_length,
               float *ones, size_t len) {
    cl_platform_id platforms[platform_index + 1];
    cl_device_id devices[device_index + 1];
    cl_int status;
    CHECK(clGetPlatformIDs(platform_index + 1, platforms, NULL));
    CHECK(clGetDeviceIDs(platforms[platform_index], CL_DEVICE_TYPE_ALL, device_index + 1, devices, NULL));
    cl_context context = clCreateContext(NULL, 1, &devices[device_index], NULL, NULL, &status);
    CHECK(status);
    queue = clCreateCommandQueueWithProperties(context, devices[device_index], NULL, &status);
    CHECK(status);
    cl_program program = clCreateProgramWithSource(context, 1, &source, &source_length, &status);
    CHECK(status);
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    kernel = clCreateKernel(program, "add", &status);
    CHECK(status);
    for (int i = 0; i < 4; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, len * sizeof *ones, ones, &status);
        CHECK(status);
    }
}

/* Every argument differs from the last launch's. */
void c_launch(size_t launches, size_t len) {
    for (size_t i = 0; i < launches; i++) {
        size_t turn = i % 2;
        cl_int n = len - turn;
        CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[turn]));
        CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[1 - turn]));
        CHECK(clSetKernelArg(kernel, 2, sizeof(cl_mem), &buffers[2 + turn]));
        CHECK(clSetKernelArg(kernel, 3, sizeof n, &n));
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &len, NULL, 0, NULL, NULL));
    }
}

void c_finish(void) { CHECK(clFinish(queue)); }

void c_read(float *sums, size_t len) {
    CHECK(clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, len * sizeof *sums, sums, 0, NULL, NULL));
}
