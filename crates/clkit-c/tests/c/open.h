/* For programs that are not linked to OpenCL. They open a library, as a Python package may. */

#include "check.h"

#include <CL/cl_icd.h>
#ifdef _WIN32
#include <windows.h>
#define OPEN(path) LoadLibraryExA(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH)
#define FIND(library, name) GetProcAddress(library, name)
#define HAS_USUAL_LOADER (GetModuleHandleA("OpenCL.dll") != NULL)
#else
#include <dlfcn.h>
#define OPEN(path) dlopen(path, RTLD_NOW | RTLD_LOCAL)
#define FIND(library, name) (uintptr_t) dlsym(library, name)
#define HAS_USUAL_LOADER is_mapped("/libOpenCL.so")

static inline int is_mapped(const char *name) {
    char line[4096];
    FILE *maps = fopen("/proc/self/maps", "r");
    int found = 0;
    while (fgets(line, sizeof line, maps)) found |= strstr(line, name) != NULL;
    fclose(maps);
    return found;
}
#endif

#define FUNCTION(type, address) ((type)(void (*)(void))(uintptr_t)(address))

static void *library;
static const cl_icd_dispatch *cl;

/* Like `start`, with the loader or the driver in `path`. */
static inline void start_with(const char *path, cl_command_queue_properties properties) {
    library = OPEN(path);
    CHECK(library != NULL);
    void *(*find)(const char *) = FUNCTION(void *(*)(const char *), FIND(library, "clGetExtensionFunctionAddress"));
    cl_api_clGetPlatformIDs list = FUNCTION(cl_api_clGetPlatformIDs, find("clIcdGetPlatformIDsKHR"));
    if (!list) list = FUNCTION(cl_api_clGetPlatformIDs, FIND(library, "clGetPlatformIDs"));

    cl_platform_id platform;
    OK(list(1, &platform, NULL));
    cl = *(cl_icd_dispatch **)platform;
    OK(cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = cl->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = cl->clCreateCommandQueue(context, device, properties, NULL);
}
