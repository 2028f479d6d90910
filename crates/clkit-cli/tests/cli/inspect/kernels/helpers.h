// `add` goes past the end of `x` if it has more work-items than `x` has elements.
static const char *const ADD = "kernel void add(global int *x, int n) {\n"
                               "    x[get_global_id(0)] += n;\n"
                               "}";

#define ZEROS(count) \
    clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * (count), (int[count]){0}, NULL)

static cl_kernel with_arguments(cl_kernel add, cl_mem x, int n) {
    SET(add, 0, x);
    SET(add, 1, n);
    return add;
}

static cl_kernel add_to(cl_mem x, int n) { return with_arguments(build(ADD, "add"), x, n); }

static void print_first(cl_mem x) {
    int first = -1;
    READ(x, sizeof first, &first);
    printf("%d ", first), fflush(stdout);
}
