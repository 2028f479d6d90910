/* A layer that shares no code with clkit's. It appends one byte to LAUNCHES for each launch.
 *
 *   -DCLAIMS_GPU    every device claims to be a GPU with memory of its own
 *   -DLIKE_NVIDIA   the driver has the habits in `like_nvidia.h` */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <fcntl.h>
#include <unistd.h>

static cl_icd_dispatch below, table;
static int launches;

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint count, const cl_event *list,
                     cl_event *event) {
    cl_int status = below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, list, event);
    if (status == CL_SUCCESS) write(launches, ".", 1);
    return status;
}

static cl_int describe_as_gpu(cl_device_id device, cl_device_info name, size_t size, void *value, size_t *size_out) {
    cl_int status = below.clGetDeviceInfo(device, name, size, value, size_out);
    if (value && name == CL_DEVICE_TYPE) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (value && name == CL_DEVICE_HOST_UNIFIED_MEMORY) *(cl_bool *)value = CL_FALSE;
    return status;
}

#include "like_nvidia.h"

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_out) {
    if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    if (value) *(cl_uint *)value = CL_LAYER_API_VERSION_100;
    if (size_out) *size_out = sizeof(cl_uint);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint length, const cl_icd_dispatch *target, cl_uint *length_out, const cl_icd_dispatch **out) {
    launches = open(LAUNCHES, O_WRONLY | O_APPEND);
    table = below = *target;
    table.clEnqueueNDRangeKernel = launch;
#ifdef CLAIMS_GPU
    table.clGetDeviceInfo = describe_as_gpu;
#endif
#ifdef LIKE_NVIDIA
    act_like_nvidia();
#endif
    *length_out = sizeof table / sizeof(void *);
    *out = &table;
    return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint length, const cl_icd_dispatch *target, cl_uint *length_out,
                                 const cl_icd_dispatch **out, const void *properties) {
    return clInitLayer(length, target, length_out, out);
}
