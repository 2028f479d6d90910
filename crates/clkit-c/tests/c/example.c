#define CL_TARGET_OPENCL_VERSION 120
#include <clkit.h>
#include <stdio.h>

int main(void) {
    float a[6] = {1, 2, 3, 4, 5, 6}, c[4];
    cl_command_queue queue;
    cl_mem a_buffer, c_buffer;

    /* C = A * transpose(A), where A is 2 x 3. Your own queue and buffers work as well. */
    if (clkit_default_queue(&queue, NULL) ||
        clkit_create_buffer(queue, sizeof a, &a_buffer) ||
        clkit_create_buffer(queue, sizeof c, &c_buffer) ||
        clkit_write_buffer(queue, a_buffer, 0, sizeof a, a, 0, NULL, NULL) ||
        clkit_sgemm(queue, CLKIT_ROW_MAJOR, CLKIT_NO_TRANS, CLKIT_TRANS, 2, 2, 3,
                    1, a_buffer, 0, 3, a_buffer, 0, 3, 0, c_buffer, 0, 2, 0, NULL, NULL) ||
        clkit_read_buffer(queue, c_buffer, 0, sizeof c, c, 0, NULL, NULL)) {
        fprintf(stderr, "%s\n", clkit_last_error());
        return 1;
    }
    printf("%g %g %g %g\n", c[0], c[1], c[2], c[3]);
    clkit_release_buffer(queue, a_buffer);
    clkit_release_buffer(queue, c_buffer);
    return 0;
}
