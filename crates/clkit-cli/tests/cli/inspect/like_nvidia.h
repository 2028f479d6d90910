/* A part of `other_layer.c`: what NVIDIA's driver 580 does, and the drivers of the tests do not. */
#include <string.h>

static cl_program refused;
static cl_mem huge;

static cl_int describe_as_nvidia(cl_device_id device, cl_device_info name, size_t size, void *value, size_t *size_out) {
    cl_int status = below.clGetDeviceInfo(device, name, size, value, size_out);
    if (value && name == CL_DEVICE_VENDOR_ID) *(cl_uint *)value = 0x10DE;
    return status;
}

/* A kernel with no parameters does not assemble with -cl-kernel-arg-info. */
static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*notify)(cl_program, void *), void *data) {
    char source[999] = "";
    below.clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
    refused = options && strstr(options, "-cl-kernel-arg-info") && strstr(source, "() {") ? program : NULL;
    if (!refused) return below.clBuildProgram(program, count, devices, options, notify, data);
    if (notify) notify(program, data);
    return CL_BUILD_PROGRAM_FAILURE;
}

static cl_int describe_build(cl_program program, cl_device_id device, cl_uint name, size_t size, void *value,
                             size_t *size_out) {
    static const char log[] = "ptxas application ptx input, line 36; fatal : Parsing error near '}'";
    if (program != refused || name != CL_PROGRAM_BUILD_LOG)
        return below.clGetProgramBuildInfo(program, device, name, size, value, size_out);
    if (value) strncpy(value, log, size);
    if (size_out) *size_out = sizeof log;
    return CL_SUCCESS;
}

/* A buffer that is too large is created, and fails at its first use. */
static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    cl_mem buffer = below.clCreateBuffer(context, flags, size, host, status);
    return buffer ? buffer : (huge = below.clCreateBuffer(context, flags, 4, host, status));
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                           const void *host, cl_uint count, const cl_event *list, cl_event *event) {
    if (buffer == huge) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return below.clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, host, count, list, event);
}

/* A sub-buffer may start anywhere. */
static cl_mem create_part(cl_mem buffer, cl_mem_flags flags, cl_uint kind, const void *region, cl_int *status) {
    cl_buffer_region aligned = {0, ((const cl_buffer_region *)region)->size};
    return below.clCreateSubBuffer(buffer, flags, kind, &aligned, status);
}

/* A command that waits for a user event has the time 0. */
static cl_int get_time(cl_event event, cl_uint name, size_t size, void *value, size_t *size_out) {
    cl_int status = below.clGetEventProfilingInfo(event, name, size, value, size_out);
    if (status != CL_PROFILING_INFO_NOT_AVAILABLE) return status;
    if (value) *(cl_ulong *)value = 0;
    return CL_SUCCESS;
}

static void act_like_nvidia(void) {
    table.clGetDeviceInfo = describe_as_nvidia;
    table.clBuildProgram = build;
    table.clGetProgramBuildInfo = describe_build;
    table.clCreateBuffer = create_buffer;
    table.clEnqueueWriteBuffer = write_buffer;
    table.clCreateSubBuffer = create_part;
    table.clGetEventProfilingInfo = get_time;
}
