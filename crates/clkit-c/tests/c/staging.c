/* Large transfers are staged on a queue of clkit's, but they still follow the earlier commands of
 * the caller's queue. The argument is a driver that acts as a GPU with memory of its own. */

#define _DEFAULT_SOURCE
#include "open.h"

#include <pthread.h>
#include <unistd.h>

enum { LEN = 8 << 20 };
static cl_int host[LEN];

static void *open_later(void *gate) {
    usleep(200000);
    OK(cl->clSetUserEventStatus(gate, CL_COMPLETE));
    return NULL;
}

static void read_after_a_fill(cl_command_queue used, cl_mem buffer, cl_int value) {
    long (*events_made)(long) = FUNCTION(long (*)(long), FIND(library, "proxy_events_made"));
    cl_event gate = cl->clCreateUserEvent(context, NULL);
    OK(cl->clEnqueueFillBuffer(used, buffer, &value, sizeof value, 0, sizeof host, 1, &gate, NULL));
    OK(cl->clEnqueueBarrierWithWaitList(used, NO_EVENTS));
    pthread_t opener;
    CHECK(pthread_create(&opener, NULL, open_later, gate) == 0);
    long before = events_made(0);
    OK(clkit_read_buffer(used, buffer, 0, sizeof host, host, NO_EVENTS));
    /* Each chunk of a staged transfer has an event. */
    CHECK(events_made(0) - before >= 16);
    for (int i = 0; i < LEN; i++) CHECK(host[i] == value);
    CHECK(pthread_join(opener, NULL) == 0);
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    start_with(arguments[1], CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_command_queue in_order = cl->clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer;
    OK(clkit_create_buffer(in_order, sizeof host, &buffer));
    /* Staging starts only after enough traffic. */
    for (int i = 0; i < 16; i++) OK(clkit_write_buffer(in_order, buffer, 0, sizeof host, host, NO_EVENTS));
    read_after_a_fill(in_order, buffer, 1);
    read_after_a_fill(queue, buffer, 2);
    return 0;
}
