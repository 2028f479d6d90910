/* A sort is many commands, but it waits and ends as one. */

#include "check.h"

enum { LEN = 100000 };
static cl_int values[LEN], found[LEN];

static cl_int status_of(cl_event event) {
    cl_int status;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

static void sort_after_a_write(cl_command_queue_properties properties) {
    cl_command_queue own = new_queue(properties), other = new_queue(0);
    cl_event gate = clCreateUserEvent(context, NULL), written, sorted, nothing;
    memset(found, 0, sizeof found);
    cl_mem keys = BUFFER(found), unrelated = BUFFER(values);

    OK(clEnqueueWriteBuffer(other, keys, CL_FALSE, 0, sizeof values, values, 1, &gate, &written));
    OK(clFlush(other));
    OK(clkit_sort(own, CLKIT_I32, LEN, keys, 0, 1, &written, &sorted));
    OK(clkit_sort(own, CLKIT_I32, 0, NULL, 0, 1, &gate, &nothing));
    OK(clFlush(own));
    if (properties) {
        /* Other work on the queue is not held back. */
        cl_event filled;
        OK(clEnqueueFillBuffer(own, unrelated, values, 4, 0, 4, 0, NULL, &filled));
        OK(clWaitForEvents(1, &filled));
    }
    CHECK(status_of(sorted) > CL_COMPLETE && status_of(nothing) > CL_COMPLETE);

    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clEnqueueReadBuffer(other, keys, CL_TRUE, 0, sizeof found, found, 1, &sorted, NULL));
    for (int i = 0; i < LEN; i++) CHECK(found[i] == i + 1);
    OK(clWaitForEvents(1, &nothing));
    OK(clReleaseEvent(sorted));

    /* A transfer has a wait list too. */
    OK(clEnqueueWriteBuffer(other, keys, CL_TRUE, 0, sizeof values, values, NO_EVENTS));
    OK(clkit_sort(other, CLKIT_I32, LEN, keys, 0, 0, NULL, &sorted));
    OK(clFlush(other));
    OK(clkit_read_buffer(own, keys, 0, sizeof found, found, 1, &sorted, NULL));
    for (int i = 0; i < LEN; i++) CHECK(found[i] == i + 1);
}

/* A sort that waits for the host does not hold back the sorts of another queue. */
static void sort_beside_a_held_sort(void) {
    cl_command_queue other = new_queue(0);
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_mem held = BUFFER(values), keys = BUFFER(values);
    OK(clkit_sort(other, CLKIT_I32, LEN, held, 0, 1, &gate, NULL));
    OK(clkit_sort(queue, CLKIT_I32, LEN, keys, 0, NO_EVENTS));
    HOLDS(keys, cl_int, 1, 2, 3);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(other));
    HOLDS(held, cl_int, 1, 2, 3);
}

int main(void) {
    for (int i = 0; i < LEN; i++) values[i] = LEN - i;
    start();
    sort_after_a_write(0);
    sort_after_a_write(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    sort_beside_a_held_sort();
    return 0;
}
