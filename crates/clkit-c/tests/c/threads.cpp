// Threads sort on a shared queue and on short-lived queues of their own. Afterwards, clkit holds no
// reference to any handle.

#include "check.h"

// MinGW may have no std::thread.
#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <thread>
#include <vector>

static void *work(void *number) {
    const int thread = *static_cast<int *>(number);
    for (int round = 0; round < 12; round++) {
        cl_command_queue used = round % 2 ? queue : new_queue(0);
        std::vector<cl_int> keys(1000 * thread + round), found(keys.size());
        for (size_t i = 0; i < keys.size(); i++) keys[i] = cl_int(i * 7919 % 1009) - 500 * thread;
        size_t size = keys.size() * sizeof(cl_int);
        cl_mem buffer = buffer_of(0, size, keys.data());

        CHECK(clkit_sort(used, -thread, keys.size(), buffer, 0, NO_EVENTS) == CL_INVALID_VALUE);
        OK(clkit_sort(used, CLKIT_I32, keys.size(), buffer, 0, NO_EVENTS));
        OK(clkit_read_buffer(used, buffer, 0, size, found.data(), NO_EVENTS));
        std::sort(keys.begin(), keys.end());
        CHECK(found == keys);
        CHECK(strstr(clkit_last_error(), ("is " + std::to_string(-thread)).c_str()) != NULL);

        OK(clkit_release_buffer(used, buffer));
        if (used != queue) OK(clReleaseCommandQueue(used));
    }
    return nullptr;
}

// The driver drops its own references on other threads, so this waits for them.
static bool has_one_reference() {
    cl_uint count = 0;
    for (int tries = 0; tries < 10000 && count != 1; tries++) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        OK(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
    }
    return count == 1;
}

int main() {
    start();
    // The first sort compiles the kernels, which each thread would otherwise do at once.
    int numbers[] = {1, 2, 3, 4, 5};
    work(&numbers[0]);
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) CHECK(pthread_create(&threads[i], nullptr, work, &numbers[i + 1]) == 0);
    for (pthread_t thread : threads) CHECK(pthread_join(thread, nullptr) == 0);
    CHECK(strstr(clkit_last_error(), "is -1") != NULL);

    size_t kept = 0;
    OK(clkit_release_scratch(queue, &kept));
    CHECK(kept >= 5000 * sizeof(cl_int));
    OK(clkit_set_scratch_limit(queue, 0));
    work(&numbers[4]);
    OK(clkit_release_scratch(queue, &kept));
    CHECK(kept == 0);

    OK(clkit_release_context(context));
    // The context can be used again after a release.
    OK(clkit_sort(queue, CLKIT_I32, 0, NULL, 0, NO_EVENTS));
    OK(clkit_release_context(context));
    // These calls keep nothing, so they may come after the release.
    cl_mem late;
    OK(clkit_create_buffer(queue, 4, &late));
    OK(clkit_release_buffer(queue, late));
    OK(clkit_release_scratch(queue, NULL));
    OK(clReleaseCommandQueue(queue));
    CHECK(has_one_reference());
}
