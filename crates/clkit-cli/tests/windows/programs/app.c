// Prints the platforms. Then it does what its arguments say: `crash`, `hang`, `linger`, `run COMMAND`,
// `gpu`, which demands a GPU, or `overrun`. With LOADS, it loads the loader that the variable LOADER
// names, or else OpenCL.dll.
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#ifdef LOADS
static HMODULE loader(void) { return LoadLibraryA(getenv("LOADER") ? getenv("LOADER") : "OpenCL.dll"); }
#define CL(name) ((__typeof__(&name))GetProcAddress(loader(), #name))
#else
#define CL(name) name
#endif

// Launches a kernel twice, with one work-item too many.
static void overrun(cl_platform_id platform) {
    const char *source = "kernel void put(global int *x) { x[get_global_id(0)] = 1; }";
    cl_device_id device;
    CL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = CL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = CL(clCreateCommandQueue)(context, device, 0, NULL);
    cl_program program = CL(clCreateProgramWithSource)(context, 1, &source, NULL, NULL);
    CL(clBuildProgram)(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel put = CL(clCreateKernel)(program, "put", NULL);
    cl_mem x = CL(clCreateBuffer)(context, CL_MEM_READ_WRITE, 16, NULL, NULL);
    CL(clSetKernelArg)(put, 0, sizeof x, &x);
    for (int i = 0; i < 2; i++)
        CL(clEnqueueNDRangeKernel)(queue, put, 1, NULL, &(size_t){5}, NULL, 0, NULL, NULL); // overrun
    CL(clFinish)(queue);
}

int main(int count, char **words) {
    cl_platform_id platforms[8];
    cl_uint found = 0;
    CL(clGetPlatformIDs)(8, platforms, &found);
    for (cl_uint i = 0; i < found; i++) {
        char name[99];
        CL(clGetPlatformInfo)(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        printf("%s;", name);
    }
    CL(clFinish)(NULL); // fails
    fflush(stdout);
    const char *action = count > 1 ? words[1] : "";
    if (!strcmp(action, "crash")) CL(clFinish)((cl_command_queue)8); // crash
    if (!strcmp(action, "overrun")) overrun(platforms[0]);
    if (!strcmp(action, "hang")) Sleep(INFINITE);
    if (!strcmp(action, "linger")) Sleep(2000);
    if (!strcmp(action, "run")) return system(words[2]);
    if (!strcmp(action, "gpu")) return !CL(clCreateContextFromType)(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
}
