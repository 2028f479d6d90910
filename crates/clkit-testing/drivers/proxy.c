/* A driver that forwards to PoCL, and so gives real results, while it watches the caller.
 *
 *   -DMAJOR=1 -DMINOR=1   offer only this version; a later function aborts
 *   -DICD2                work only through cl_khr_icd 2.0
 *   -DSKIP_LAUNCHES       report success for launches, and run none
 *   -DDISCRETE            claim to be a GPU with memory of its own
 *   -DNAMED_POCL          keep PoCL's name, so that its quirks apply
 *   -DVENDOR=ID           claim this vendor ID
 *   -DRECORD='"FOLDER"'   build no program, but write its text and options to this folder
 *   -DMEMORY=BYTES        have only this much memory for buffers
 *   -DNO_PINNING          refuse buffers in host memory
 *   -DNO_IMAGES           claim to have no images
 *   -DNO_ARG_INFO         fail a build with -cl-kernel-arg-info, as NVIDIA does for a kernel with no parameters
 *   -DWRONG_SIZES         make buffers and mapped rows too short, and give `Rg` images four channels
 *
 * Open it directly: its objects are PoCL's, so a loader would send later calls straight there. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef MAJOR
#define MAJOR 3
#define MINOR 0
#endif
#define VERSION (MAJOR * 10 + MINOR)
#define TEXT(x) #x
#define VERSION_TEXT(major, minor) "OpenCL " TEXT(major) "." TEXT(minor) " proxy"

static cl_icd_dispatch table, *pocl;
static cl_platform_id pocl_platform;
static struct { void *dispatch, *dispatch_data; } platform = {&table, NULL};

/* References held, events made so far, and how many calls remain until one fails. */
static atomic_long live, events, calls_until_failure = -1;
static atomic_size_t allocated;

long proxy_live_objects(long unused) { return live; }
long proxy_events_made(long unused) { return events; }
long proxy_fail_after(long calls) { return atomic_exchange(&calls_until_failure, calls); }

static int should_fail(void) {
    return calls_until_failure >= 0 && atomic_fetch_sub(&calls_until_failure, 1) == 0;
}

static void too_new(void) {
    fputs("proxy: called a function that " VERSION_TEXT(MAJOR, MINOR) " does not have\n", stderr);
    abort();
}

#define PLAIN(name, parameters, arguments) \
    static cl_int my_##name parameters { \
        return should_fail() ? CL_OUT_OF_HOST_MEMORY : pocl->name arguments; \
    }

#define CREATE(type, name, parameters, arguments) \
    static type my_##name parameters { \
        if (should_fail()) return *status = CL_OUT_OF_HOST_MEMORY, NULL; \
        type made = pocl->name arguments; \
        live += made != NULL; \
        return made; \
    }

#define ENQUEUE(name, parameters, arguments) \
    static cl_int my_##name parameters { \
        cl_int status = should_fail() ? CL_OUT_OF_HOST_MEMORY : pocl->name arguments; \
        if (status == CL_SUCCESS && event) { live++; events++; } \
        return status; \
    }

#define COUNTED(type, name) \
    static cl_int my_clRetain##name(type object) { live++; return pocl->clRetain##name(object); } \
    static cl_int my_clRelease##name(type object) { live--; return pocl->clRelease##name(object); }

#define INFO cl_uint name, size_t size, void *value, size_t *size_out
#define PASS_INFO name, size, value, size_out
#define LINKS cl_uint count, const cl_event *waits, cl_event *event
#define PASS_LINKS count, waits, event

COUNTED(cl_context, Context)
COUNTED(cl_command_queue, CommandQueue)
COUNTED(cl_mem, MemObject)
COUNTED(cl_program, Program)
COUNTED(cl_kernel, Kernel)
COUNTED(cl_event, Event)
COUNTED(cl_sampler, Sampler)
COUNTED(cl_device_id, Device)

CREATE(cl_context, clCreateContext,
       (const cl_context_properties *ours, cl_uint n, const cl_device_id *devices,
        void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *status),
       ((cl_context_properties[]){CL_CONTEXT_PLATFORM, (cl_context_properties)pocl_platform, 0},
        n, devices, notify, data, status))
CREATE(cl_command_queue, clCreateCommandQueue,
       (cl_context c, cl_device_id d, cl_command_queue_properties flags, cl_int *status),
       (c, d, flags, status))
CREATE(cl_command_queue, clCreateCommandQueueWithProperties,
       (cl_context c, cl_device_id d, const cl_queue_properties *list, cl_int *status),
       (c, d, list, status))
CREATE(cl_mem, clCreateBuffer, (cl_context c, cl_mem_flags f, size_t n, void *host, cl_int *status),
       (c, f, n, host, status))
CREATE(cl_mem, clCreateSubBuffer, (cl_mem m, cl_mem_flags f, cl_uint kind, const void *region, cl_int *status),
       (m, f, kind, region, status))
CREATE(cl_mem, clCreateImage,
       (cl_context c, cl_mem_flags f, const cl_image_format *format, const cl_image_desc *shape, void *host,
        cl_int *status),
       (c, f, format, shape, host, status))
CREATE(cl_mem, clCreateImage2D,
       (cl_context c, cl_mem_flags f, const cl_image_format *format, size_t width, size_t height, size_t pitch,
        void *host, cl_int *status),
       (c, f, format, width, height, pitch, host, status))
CREATE(cl_mem, clCreateImage3D,
       (cl_context c, cl_mem_flags f, const cl_image_format *format, size_t width, size_t height, size_t depth,
        size_t rows, size_t slices, void *host, cl_int *status),
       (c, f, format, width, height, depth, rows, slices, host, status))
CREATE(cl_sampler, clCreateSampler, (cl_context c, cl_bool unit, cl_uint edge, cl_uint filter, cl_int *status),
       (c, unit, edge, filter, status))
CREATE(cl_sampler, clCreateSamplerWithProperties, (cl_context c, const cl_sampler_properties *list, cl_int *status),
       (c, list, status))
CREATE(cl_event, clCreateUserEvent, (cl_context c, cl_int *status), (c, status))
CREATE(cl_program, clCreateProgramWithBinary,
       (cl_context c, cl_uint n, const cl_device_id *devices, const size_t *lengths, const unsigned char **binaries,
        cl_int *statuses, cl_int *status),
       (c, n, devices, lengths, binaries, statuses, status))
CREATE(cl_program, clLinkProgram,
       (cl_context c, cl_uint n, const cl_device_id *devices, const char *options, cl_uint count,
        const cl_program *inputs, void (*notify)(cl_program, void *), void *data, cl_int *status),
       (c, n, devices, options, count, inputs, notify, data, status))
CREATE(cl_program, clCreateProgramWithSource,
       (cl_context c, cl_uint n, const char **texts, const size_t *lengths, cl_int *status),
       (c, n, texts, lengths, status))
CREATE(cl_kernel, clCreateKernel, (cl_program p, const char *name, cl_int *status), (p, name, status))

ENQUEUE(clEnqueueReadBuffer,
        (cl_command_queue q, cl_mem m, cl_bool block, size_t at, size_t n, void *host, LINKS),
        (q, m, block, at, n, host, PASS_LINKS))
ENQUEUE(clEnqueueWriteBuffer,
        (cl_command_queue q, cl_mem m, cl_bool block, size_t at, size_t n, const void *host, LINKS),
        (q, m, block, at, n, host, PASS_LINKS))
ENQUEUE(clEnqueueFillBuffer,
        (cl_command_queue q, cl_mem m, const void *fill, size_t width, size_t at, size_t n, LINKS),
        (q, m, fill, width, at, n, PASS_LINKS))
ENQUEUE(clEnqueueCopyBuffer, (cl_command_queue q, cl_mem a, cl_mem b, size_t from, size_t to, size_t n, LINKS),
        (q, a, b, from, to, n, PASS_LINKS))
ENQUEUE(clEnqueueCopyImageToBuffer,
        (cl_command_queue q, cl_mem a, cl_mem b, const size_t *from, const size_t *size, size_t to, LINKS),
        (q, a, b, from, size, to, PASS_LINKS))
ENQUEUE(clEnqueueSVMMemFill, (cl_command_queue q, void *svm, const void *fill, size_t width, size_t n, LINKS),
        (q, svm, fill, width, n, PASS_LINKS))
ENQUEUE(clEnqueueSVMUnmap, (cl_command_queue q, void *svm, LINKS), (q, svm, PASS_LINKS))
ENQUEUE(clEnqueueBarrierWithWaitList, (cl_command_queue q, LINKS), (q, PASS_LINKS))
ENQUEUE(clEnqueueUnmapMemObject, (cl_command_queue q, cl_mem m, void *mapped, LINKS),
        (q, m, mapped, PASS_LINKS))
ENQUEUE(clEnqueueMarkerWithWaitList, (cl_command_queue q, LINKS), (q, PASS_LINKS))
ENQUEUE(clEnqueueNDRangeKernel,
        (cl_command_queue q, cl_kernel k, cl_uint n, const size_t *offset, const size_t *global,
         const size_t *local, LINKS),
        (q, k, n, offset, global, local, PASS_LINKS))

PLAIN(clSetKernelArg, (cl_kernel k, cl_uint i, size_t n, const void *value), (k, i, n, value))
PLAIN(clFlush, (cl_command_queue q), (q))
PLAIN(clFinish, (cl_command_queue q), (q))
PLAIN(clWaitForEvents, (cl_uint n, const cl_event *list), (n, list))
PLAIN(clGetKernelInfo, (cl_kernel k, INFO), (k, PASS_INFO))
PLAIN(clGetKernelWorkGroupInfo, (cl_kernel k, cl_device_id d, INFO), (k, d, PASS_INFO))

static cl_int answer(const char *text, size_t size, void *value, size_t *size_out) {
    if (size_out) *size_out = strlen(text) + 1;
    if (value && size <= strlen(text)) return CL_INVALID_VALUE;
    if (value) strcpy(value, text);
    return CL_SUCCESS;
}

static cl_int my_clGetPlatformInfo(cl_platform_id ours, INFO) {
    if (name == CL_PLATFORM_VERSION) return answer(VERSION_TEXT(MAJOR, MINOR), size, value, size_out);
#ifndef NAMED_POCL
    if (name == CL_PLATFORM_NAME) return answer("Proxy", size, value, size_out);
#endif
    return pocl->clGetPlatformInfo(pocl_platform, PASS_INFO);
}

static cl_int my_clGetDeviceIDs(cl_platform_id ours, cl_device_type type, cl_uint capacity,
                                cl_device_id *devices, cl_uint *count) {
    return pocl->clGetDeviceIDs(pocl_platform, type, capacity, devices, count);
}

static cl_int my_clGetDeviceInfo(cl_device_id device, INFO) {
    cl_uint newest = VERSION == 10   ? CL_DEVICE_PLATFORM
                     : VERSION == 11 ? CL_DEVICE_OPENCL_C_VERSION
                     : VERSION == 12 ? CL_DEVICE_PRINTF_BUFFER_SIZE
                                     : CL_UINT_MAX;
    if (name > newest) return CL_INVALID_VALUE;
#ifdef DISCRETE
    if (name == CL_DEVICE_TYPE && value) return *(cl_device_type *)value = CL_DEVICE_TYPE_GPU, CL_SUCCESS;
    if (name == CL_DEVICE_HOST_UNIFIED_MEMORY && value) return *(cl_bool *)value = CL_FALSE, CL_SUCCESS;
#endif
#ifdef VENDOR
    if (name == CL_DEVICE_VENDOR_ID && value) return *(cl_uint *)value = VENDOR, CL_SUCCESS;
#endif
#ifdef MEMORY
    if ((name == CL_DEVICE_GLOBAL_MEM_SIZE || name == CL_DEVICE_MAX_MEM_ALLOC_SIZE) && value)
        return *(cl_ulong *)value = MEMORY, CL_SUCCESS;
#endif
#ifdef NO_IMAGES
    if (name == CL_DEVICE_IMAGE_SUPPORT && value) return *(cl_bool *)value = CL_FALSE, CL_SUCCESS;
#endif
    if (name == CL_DEVICE_VERSION) return answer(VERSION_TEXT(MAJOR, MINOR), size, value, size_out);
    return pocl->clGetDeviceInfo(device, PASS_INFO);
}

static cl_int my_clGetProgramInfo(cl_program program, INFO) {
    if (VERSION < 12 && name >= CL_PROGRAM_NUM_KERNELS) return CL_INVALID_VALUE;
    return pocl->clGetProgramInfo(program, PASS_INFO);
}

#ifdef RECORD
static unsigned hash(unsigned sum, const char *text) {
    while (*text) sum = (sum ^ *text++) * 16777619;
    return sum;
}

static void save(unsigned name, const char *extension, const char *text) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%08x.%s", RECORD, name, extension);
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file)) abort();
}

/* The files are named after their content, so a repeated build adds none. */
static void record(cl_program program, const char *options) {
    static char text[1 << 20];
    if (pocl->clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL)) abort();
    unsigned name = hash(hash(0, text), options);
    save(name, "cl", text);
    save(name, "options", options);
}
#endif

static cl_program refused;

static cl_int my_clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                                       size_t size, void *value, size_t *size_out) {
    static const char log[] = "ptxas application ptx input, line 36; fatal : Parsing error near '}'";
    if (program != refused || name != CL_PROGRAM_BUILD_LOG)
        return pocl->clGetProgramBuildInfo(program, device, name, size, value, size_out);
    if (value) strncpy(value, log, size);
    if (size_out) *size_out = sizeof log;
    return CL_SUCCESS;
}

static cl_int my_clBuildProgram(cl_program program, cl_uint n, const cl_device_id *devices,
                                const char *options, void (*notify)(cl_program, void *), void *data) {
    if (VERSION < 12 && strstr(options, "-cl-kernel-arg-info")) return CL_INVALID_BUILD_OPTIONS;
#ifdef NO_ARG_INFO
    refused = strstr(options, "-cl-kernel-arg-info") ? program : NULL;
    if (refused) return CL_BUILD_PROGRAM_FAILURE;
#endif
#ifdef RECORD
    return record(program, options), CL_BUILD_PROGRAM_FAILURE;
#endif
    return should_fail() ? CL_OUT_OF_HOST_MEMORY
                         : pocl->clBuildProgram(program, n, devices, options, notify, data);
}

static cl_int my_clCreateKernelsInProgram(cl_program program, cl_uint capacity, cl_kernel *kernels,
                                          cl_uint *count) {
    cl_int status = should_fail() ? CL_OUT_OF_HOST_MEMORY
                                  : pocl->clCreateKernelsInProgram(program, capacity, kernels, count);
    if (status == CL_SUCCESS && kernels) live += capacity;
    return status;
}

static void *my_clEnqueueMapBuffer(cl_command_queue q, cl_mem m, cl_bool block, cl_map_flags flags,
                                   size_t at, size_t n, LINKS, cl_int *status) {
    if (should_fail()) return *status = CL_OUT_OF_HOST_MEMORY, NULL;
    void *mapped = pocl->clEnqueueMapBuffer(q, m, block, flags, at, n, PASS_LINKS, status);
    if (mapped && event) { live++; events++; }
    return mapped;
}

static void count_freed(cl_mem buffer, void *bytes) { allocated -= (size_t)bytes; }

static cl_mem allocate(cl_context context, cl_mem_flags flags, size_t bytes, void *host, cl_int *status) {
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
#ifdef NO_PINNING
    if (flags & CL_MEM_ALLOC_HOST_PTR) return NULL;
#endif
#ifdef MEMORY
    if (allocated + bytes > MEMORY) return NULL;
#endif
#ifdef WRONG_SIZES
    bytes /= 2;
#endif
    cl_mem buffer = my_clCreateBuffer(context, flags, bytes, host, status);
    if (!buffer) return NULL;
    allocated += bytes;
    pocl->clSetMemObjectDestructorCallback(buffer, count_freed, (void *)bytes);
    return buffer;
}

static void *my_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
    void *svm = pocl->clSVMAlloc(context, flags, bytes, alignment);
    live += svm != NULL;
    return svm;
}

static void my_clSVMFree(cl_context context, void *svm) {
    live--;
    pocl->clSVMFree(context, svm);
}

static cl_int my_clCreateSubDevices(cl_device_id device, const cl_device_partition_property *list,
                                    cl_uint capacity, cl_device_id *devices, cl_uint *count) {
    cl_int status = pocl->clCreateSubDevices(device, list, capacity, devices, count);
    if (status == CL_SUCCESS && devices) live += capacity;
    return status;
}

static cl_int my_clEnqueueBarrier(cl_command_queue queue) {
    return my_clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

static cl_int my_clEnqueueMarker(cl_command_queue queue, cl_event *event) {
    return event ? my_clEnqueueMarkerWithWaitList(queue, 0, NULL, event) : CL_INVALID_VALUE;
}

/* PoCL leaves this one unimplemented. */
static cl_int my_clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *waits) {
    return pocl->clEnqueueBarrierWithWaitList(queue, count, waits, NULL);
}

static cl_int launch(cl_command_queue q, cl_kernel k, cl_uint n, const size_t *offset,
                     const size_t *global, const size_t *local, LINKS) {
    if (VERSION == 10 && offset) return CL_INVALID_GLOBAL_OFFSET;
    if (VERSION < 21 && global[0] == 0) return CL_INVALID_GLOBAL_WORK_SIZE;
#ifdef SKIP_LAUNCHES
    return my_clEnqueueMarkerWithWaitList(q, PASS_LINKS);
#endif
    return my_clEnqueueNDRangeKernel(q, k, n, offset, global, local, PASS_LINKS);
}

#ifdef WRONG_SIZES
static cl_int list_formats(cl_context c, cl_mem_flags f, cl_mem_object_type kind, cl_uint capacity,
                           cl_image_format *formats, cl_uint *count) {
    if (formats) formats[0] = (cl_image_format){CL_RG, CL_FLOAT};
    if (formats) formats[1] = (cl_image_format){CL_RGBA, CL_FLOAT};
    return *count = 2, CL_SUCCESS;
}

static cl_mem make_wide_image(cl_context c, cl_mem_flags f, const cl_image_format *format,
                              const cl_image_desc *shape, void *host, cl_int *status) {
    if (host && format->image_channel_order == CL_RG) abort(); /* This would read past `host`. */
    return my_clCreateImage(c, f, &(cl_image_format){CL_RGBA, CL_FLOAT}, shape, host, status);
}

static void *map_short_rows(cl_command_queue q, cl_mem m, cl_bool block, cl_map_flags f, const size_t *at,
                            const size_t *size, size_t *rows, size_t *slices, LINKS, cl_int *status) {
    void *mapped = pocl->clEnqueueMapImage(q, m, block, f, at, size, rows, slices, PASS_LINKS, status);
    return *rows /= 2, mapped;
}
#endif

#define REPLACED(X) \
    X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateContext) \
    X(clRetainContext) X(clReleaseContext) X(clCreateCommandQueue) \
    X(clCreateCommandQueueWithProperties) X(clRetainCommandQueue) X(clReleaseCommandQueue) \
    X(clCreateBuffer) X(clRetainMemObject) X(clReleaseMemObject) X(clCreateProgramWithSource) \
    X(clRetainProgram) X(clReleaseProgram) X(clBuildProgram) X(clGetProgramBuildInfo) \
    X(clGetProgramInfo) X(clCreateKernel) \
    X(clCreateKernelsInProgram) X(clRetainKernel) X(clReleaseKernel) X(clSetKernelArg) \
    X(clGetKernelInfo) X(clGetKernelWorkGroupInfo) X(clWaitForEvents) X(clRetainEvent) \
    X(clReleaseEvent) X(clFlush) X(clFinish) X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) \
    X(clEnqueueFillBuffer) X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) X(clEnqueueMarker) \
    X(clEnqueueWaitForEvents) X(clEnqueueMarkerWithWaitList) X(clEnqueueNDRangeKernel) \
    X(clRetainSampler) X(clReleaseSampler) X(clRetainDevice) X(clReleaseDevice) X(clCreateSubDevices) \
    X(clCreateSubBuffer) X(clCreateImage) X(clCreateImage2D) X(clCreateImage3D) X(clCreateSampler) \
    X(clCreateSamplerWithProperties) X(clCreateUserEvent) X(clCreateProgramWithBinary) X(clLinkProgram) \
    X(clEnqueueCopyBuffer) X(clEnqueueCopyImageToBuffer) X(clEnqueueSVMMemFill) X(clEnqueueSVMUnmap) \
    X(clEnqueueBarrier) X(clEnqueueBarrierWithWaitList) X(clSVMAlloc) X(clSVMFree)
#define FORWARDED(X) \
    X(clGetKernelArgInfo) X(clGetEventInfo) X(clGetEventProfilingInfo) \
    X(clSetEventCallback) X(clGetMemObjectInfo) X(clGetImageInfo)
#define SLOT(name) (offsetof(cl_icd_dispatch, name) / sizeof(void *))

__attribute__((constructor)) static void start(void) {
    void *(*find)(const char *) = dlsym(dlopen("libpocl.so.2", RTLD_NOW), "clGetExtensionFunctionAddress");
    ((clIcdGetPlatformIDsKHR_fn)find("clIcdGetPlatformIDsKHR"))(1, &pocl_platform, NULL);
    pocl = *(cl_icd_dispatch **)pocl_platform;

    table = *pocl;
#define REPLACE(name) table.name = my_##name;
    REPLACED(REPLACE)
    table.clEnqueueNDRangeKernel = launch;
    table.clCreateBuffer = allocate;
#ifdef WRONG_SIZES
    table.clGetSupportedImageFormats = list_formats;
    table.clCreateImage = make_wide_image;
    table.clEnqueueMapImage = map_short_rows;
#endif

    size_t slots = sizeof table / sizeof(void *);
    size_t first_too_new = VERSION == 10   ? SLOT(clSetEventCallback)
                           : VERSION == 11 ? SLOT(clCreateSubDevices)
                           : VERSION == 12 ? SLOT(clCreateCommandQueueWithProperties)
                                           : slots;
    for (size_t slot = first_too_new; slot < slots; slot++) ((void **)&table)[slot] = too_new;
    /* If the newer call exists, the library must not use the older one. */
    if (VERSION >= 20) table.clCreateCommandQueue = (void *)abort;

#ifdef ICD2
    static cl_icd_dispatch tagged;
    tagged.clGetPlatformIDs = (void *)0x4F50454E434C3331;
    tagged.clUnloadCompiler = (void *)0x4F50454E434C3331;
    platform.dispatch = &tagged;
#endif
}

static cl_int list_platforms(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    if (platforms) *platforms = (cl_platform_id)&platform;
    if (count) *count = 1;
    return CL_SUCCESS;
}

static void *function_address(cl_platform_id ours, const char *wanted) {
#define FIND(name) if (!strcmp(wanted, #name)) return table.name;
    REPLACED(FIND)
    FORWARDED(FIND)
    return NULL;
}

static cl_int set_dispatch_data(cl_platform_id ours, void *data) {
    platform.dispatch_data = data;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name) {
    if (!strcmp(name, "clIcdGetPlatformIDsKHR")) return list_platforms;
    if (!strcmp(name, "clGetPlatformInfo")) return my_clGetPlatformInfo;
    if (!strcmp(name, "clIcdGetFunctionAddressForPlatformKHR")) return function_address;
    if (!strcmp(name, "clIcdSetPlatformDispatchDataKHR")) return set_dispatch_data;
    return NULL;
}
