/* The program that trace_cost.py times, with and without `clkit trace`.
 *
 *   trace_cost PLATFORM call      nanoseconds for one clSetKernelArg
 *   trace_cost PLATFORM launch    nanoseconds for one launch, in batches that end with clFinish
 *   trace_cost PLATFORM events    the same, with a profiling event that is read and released
 *   trace_cost PLATFORM long      like `launch`, in batches so long that `trace` cannot wait for their end
 *   trace_cost PLATFORM many      kilobytes of memory after ten million calls, one in five a launch */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#define CHECK(call) do { cl_int code = (call); if (code != CL_SUCCESS) fail(code, __LINE__); } while (0)

enum { BATCH = 1000, BATCHES = 41, LONG_BATCH = 20000, LONG_BATCHES = 3, ITEMS = 32 };

static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem buffer;
static cl_uint launches;

static void fail(cl_int code, int line) {
    fprintf(stderr, "trace_cost.c:%d: OpenCL error %d\n", line, code);
    exit(1);
}

static cl_device_id device_of(const char *part_of_platform) {
    cl_platform_id platforms[16];
    cl_device_id device;
    cl_uint count;
    char name[256];
    CHECK(clGetPlatformIDs(16, platforms, &count));
    for (cl_uint i = 0; i < count; i++) {
        CHECK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (!strstr(name, part_of_platform)) continue;
        CHECK(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL));
        return device;
    }
    fail(CL_DEVICE_NOT_FOUND, __LINE__);
    return NULL;
}

static void prepare(cl_device_id device, cl_command_queue_properties properties) {
    const char *source = "kernel void count(global uint *n, int unused) { if (get_global_id(0) == 0) ++*n; }";
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK(status);
    queue = clCreateCommandQueue(context, device, properties, &status);
    CHECK(status);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    kernel = clCreateKernel(program, "count", &status);
    buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof launches, &launches, &status);
    CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    CHECK(clSetKernelArg(kernel, 1, sizeof status, &status));
}

static void launch(cl_event *event) {
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, event));
    launches++;
}

static void call_batch(void) {
    for (int i = 0; i < BATCH; i++)
        for (int j = 0; j < 20; j++) CHECK(clSetKernelArg(kernel, 1, sizeof i, &i));
}

static void launch_batch(void) {
    for (int i = 0; i < BATCH; i++) launch(NULL);
    CHECK(clFinish(queue));
}

static void long_batch(void) {
    for (int i = 0; i < LONG_BATCH; i++) launch(NULL);
    CHECK(clFinish(queue));
}

static void events_batch(void) {
    cl_event events[BATCH];
    cl_ulong start, end;
    for (int i = 0; i < BATCH; i++) launch(&events[i]);
    CHECK(clFinish(queue));
    for (int i = 0; i < BATCH; i++) {
        CHECK(clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
        CHECK(clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
        CHECK(clReleaseEvent(events[i]));
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_time(void (*batch)(void), int count) {
    double times[BATCHES];
    for (int i = 0; i < count; i++) {
        double start = now();
        batch();
        times[i] = now() - start;
    }
    qsort(times, count, sizeof *times, ascending);
    return times[count / 2];
}

static double memory_after_many_calls(void) {
    for (int i = 1; i <= 2000000; i++) {
        for (int j = 0; j < 2; j++) {
            CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
            CHECK(clSetKernelArg(kernel, 1, sizeof i, &i));
        }
        launch(NULL);
        if (i % BATCH == 0) CHECK(clFinish(queue));
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

int main(int count, char **words) {
    if (count != 3) return 2;
    const char *mode = words[2];
    int has_events = !strcmp(mode, "events");
    prepare(device_of(words[1]), has_events ? CL_QUEUE_PROFILING_ENABLE : 0);
    double figure = !strcmp(mode, "many")   ? memory_after_many_calls()
                    : !strcmp(mode, "call") ? median_time(call_batch, BATCHES) / (20 * BATCH)
                    : !strcmp(mode, "long") ? median_time(long_batch, LONG_BATCHES) / LONG_BATCH
                                            : median_time(has_events ? events_batch : launch_batch, BATCHES) / BATCH;
    cl_uint counted;
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof counted, &counted, 0, NULL, NULL));
    printf("%f\n", figure);
    return counted != launches;
}
