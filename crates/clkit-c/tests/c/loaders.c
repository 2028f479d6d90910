/* Opens a private loader or a driver, as a Python package may. The arguments are the library and
 * its function that lists platforms. clkit must use the handles with no other loader. */

#include "check.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>

int main(int count, char **arguments) {
    CHECK(count == 3);
    void *library = dlopen(arguments[1], RTLD_NOW | RTLD_LOCAL);
    CHECK(library != NULL);
    void *(*find)(const char *), *address = dlsym(library, "clGetExtensionFunctionAddress");
    memcpy(&find, &address, sizeof find);
    address = dlsym(library, arguments[2]);
    if (!address) address = find(arguments[2]);
    cl_api_clGetPlatformIDs list_platforms;
    memcpy(&list_platforms, &address, sizeof list_platforms);

    cl_platform_id platform;
    OK(list_platforms(1, &platform, NULL));
    const cl_icd_dispatch *cl = *(cl_icd_dispatch **)platform;
    OK(cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = cl->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = cl->clCreateCommandQueue(context, device, 0, NULL);

    int sent = 42, received = 0;
    cl_mem buffer = cl->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof sent, &sent, NULL);
    OK(clkit_read_buffer(queue, buffer, 0, sizeof received, &received, NO_EVENTS));
    CHECK(received == sent);

    char line[4096];
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps)) CHECK(strstr(line, "/libOpenCL.so") == NULL);
    return 0;
}
