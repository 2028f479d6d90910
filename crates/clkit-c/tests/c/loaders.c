/* The first argument is a private loader or a driver. clkit must use its handles with no other
 * loader. The second is "loader" or "driver". */

#include "open.h"

int main(int count, char **arguments) {
    CHECK(count == 3);
    start_with(arguments[1], 0);
    int sent = 42, received = 0;
    cl_mem buffer = cl->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof sent, &sent, NULL);
    OK(clkit_read_buffer(queue, buffer, 0, sizeof received, &received, NO_EVENTS));
    CHECK(received == sent);

    if (strcmp(arguments[2], "loader") == 0) {
        cl_command_queue first, second;
        cl_context given, found;
        OK(clkit_default_queue(&first, &given));
        OK(clkit_default_queue(&second, NULL));
        OK(cl->clGetCommandQueueInfo(first, CL_QUEUE_CONTEXT, sizeof found, &found, NULL));
        CHECK(first == second && found == given);
    }
    CHECK(!HAS_USUAL_LOADER);
    return 0;
}
