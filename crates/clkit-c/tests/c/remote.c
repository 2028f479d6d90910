/* The library on a server of PoCL-Remote. The remote tests of the command run this program. With
 * an argument, it prints a line, and its server must have stopped when its input ends. */

#define _DEFAULT_SOURCE
#include "check.h"

#include <signal.h>

enum { HALF = 256 };

static cl_int sum(cl_mem x, size_t offset, float *total) {
    cl_mem result;
    OK(clkit_create_buffer(queue, sizeof *total, &result));
    cl_int status = clkit_sum(queue, CLKIT_F32, CLKIT_F32, HALF, x, offset, 1, result, 0, NO_EVENTS);
    if (status == CL_SUCCESS) OK(clkit_read_buffer(queue, result, 0, sizeof *total, total, NO_EVENTS));
    OK(clkit_release_buffer(queue, result));
    return status;
}

static void sub_buffers(cl_mem whole) {
    const size_t size = HALF * sizeof(float);
    cl_mem ones = sub_buffer(whole, 0, size), twos = sub_buffer(whole, size, size);
    float found = 0;
    CHECK(sum(ones, 0, &found) == CL_SUCCESS && found == HALF);
    CHECK(sum(whole, HALF, &found) == CL_SUCCESS && found == 2 * HALF);
    CHECK(sum(twos, 0, &found) == CL_INVALID_OPERATION);
    CHECK(strstr(clkit_last_error(), "`x` from byte 0 of the whole buffer, and not from byte 1024") != NULL);
    OK(clkit_read_buffer(queue, twos, 0, sizeof found, &found, NO_EVENTS));
    CHECK(found == 2);
}

static void lose_the_server(cl_mem kept) {
    cl_mem dropped, late;
    float value = 1;
    OK(clkit_create_buffer(queue, sizeof value, &dropped));
    OK(clkit_write_buffer(queue, dropped, 0, sizeof value, &value, NO_EVENTS));
    puts("ready");
    fflush(stdout);
    CHECK(getchar() == EOF);
    /* This must end. It succeeds only if a thread of the driver still has a reference. */
    cl_int status = clkit_release_buffer(queue, dropped);
    CHECK(status == CL_DEVICE_NOT_AVAILABLE || status == CL_SUCCESS);
    CHECK(clkit_read_buffer(queue, kept, 0, sizeof value, &value, NO_EVENTS) == CL_DEVICE_NOT_AVAILABLE);
    CHECK(clkit_create_buffer(queue, sizeof value, &late) == CL_DEVICE_NOT_AVAILABLE);
    CHECK(clkit_release_buffer(queue, kept) == CL_DEVICE_NOT_AVAILABLE);
    CHECK(strstr(clkit_last_error(), "is lost") != NULL);
}

int main(int count, char **arguments) {
    (void)arguments;
    signal(SIGPIPE, SIG_IGN);
    float values[2 * HALF];
    for (int i = 0; i < 2 * HALF; i++) values[i] = i < HALF ? 1 : 2;
    cl_mem whole;
    OK(clkit_default_queue(&queue, &context));
    OK(clkit_create_buffer(queue, sizeof values, &whole));
    OK(clkit_write_buffer(queue, whole, 0, sizeof values, values, NO_EVENTS));
    sub_buffers(whole);
    if (count > 1) lose_the_server(whole);
    return 0;
}
