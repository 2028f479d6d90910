//! A program does under the checks what it does alone.

use std::fs;

use clkit_testing::{OCLGRIND, POCL, RUSTICL, Vendors};

use super::{assert_coverage, errors, program, run};
use crate::{column, text};

#[test]
fn a_twin_keeps_the_wait_list_and_gives_its_event() {
    let mut host = program(
        "",
        r#"cl_command_queue timed = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL), owner;
        cl_mem x = BUFFER(4 << 20);
        cl_kernel add = add_to(x, 2);
        cl_event filled, added;
        clEnqueueFillBuffer(queue, x, &(int){40}, 4, 0, 4 << 20, 0, NULL, &filled);
        clFlush(queue);
        clEnqueueTask(timed, add, 1, &filled, &added);
        clWaitForEvents(1, &added);
        print_first(x);
        cl_ulong end = 0;
        cl_uint type;
        clGetEventProfilingInfo(added, CL_PROFILING_COMMAND_END, 8, &end, NULL);
        clGetEventInfo(added, CL_EVENT_COMMAND_QUEUE, sizeof owner, &owner, NULL);
        clGetEventInfo(added, CL_EVENT_COMMAND_TYPE, 4, &type, NULL);
        printf("%d %d %d", end > 0, owner == timed, type == CL_COMMAND_NDRANGE_KERNEL || type == CL_COMMAND_TASK);"#,
    );
    for driver in [POCL, RUSTICL, OCLGRIND] {
        host.vendors = Vendors::empty().with("only", driver);
        let (out, report) = run(&host, "", 0);
        assert_eq!(out, "42 1 1 1", "{driver}");
        assert_coverage(&report, 1, &[]);
    }
}

#[test]
fn a_launch_that_the_driver_refuses_fails_as_it_does_alone() {
    let mut host = program(
        "",
        r#"cl_mem x = ZEROS(64);
        cl_kernel add = build(ADD, "add");
        size_t global = 64, uneven = 48, huge = 1 << 20;
        printf("%d ", LAUNCH(add, 64));
        with_arguments(add, x, 1);
        printf("%d ", clEnqueueNDRangeKernel(queue, add, 1, NULL, &global, &uneven, 0, NULL, NULL));
        printf("%d ", clEnqueueNDRangeKernel(queue, add, 1, NULL, &huge, &huge, 0, NULL, NULL));
        printf("%d ", clEnqueueNDRangeKernel(queue, add, 0, NULL, &global, NULL, 0, NULL, NULL));
        printf("%d ", clEnqueueNDRangeKernel(queue, add, 1, NULL, &global, NULL, 0, &(cl_event){0}, NULL));
        printf("%d ", LAUNCH(add, 0));
        print_first(x);"#,
    );
    // PoCL accepts the wrong wait list.
    host.vendors = Vendors::empty().with("rusticl", RUSTICL);
    let (out, report) = run(&host, "--checks bounds", 0);
    assert_eq!((out.as_str(), out.matches('-').count()), (host.plain_output().as_str(), 5));
    assert_coverage(&report, 0, &[]);
}

#[test]
fn a_work_group_above_the_limit_that_rusticl_only_claims_is_checked() {
    let mut host = program(
        "",
        "cl_mem x = ZEROS(64);
        size_t size = 64;
        clEnqueueNDRangeKernel(queue, add_to(x, 1), 1, NULL, &size, &size, 0, NULL, NULL);
        print_first(x);",
    );
    host.vendors = Vendors::empty().with("rusticl", RUSTICL);
    let (out, report) = run(&host, "--checks bounds", 0);
    assert_eq!(out, "1 ");
    assert_coverage(&report, 1, &[]);
}

#[test]
fn threads_and_out_of_order_queues_keep_their_own_arguments() {
    let host = program(
        "static void *work(void *x) {
            cl_command_queue own = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
            cl_kernel add = build(ADD, \"add\");
            cl_event last = NULL;
            for (int n = 1; n <= 50; n++) {
                cl_event before = last;
                clEnqueueTask(own, with_arguments(add, x, n), before != NULL, before ? &before : NULL, &last);
                if (before) clReleaseEvent(before);
            }
            clFinish(own);
            return NULL;
        }",
        "pthread_t threads[3];
        cl_mem x[] = {ZEROS(1), ZEROS(1), ZEROS(1)};
        for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, work, x[i]);
        for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL), print_first(x[i]);",
    );
    let (out, report) = run(&host, "", 0);
    assert_eq!(out, "1275 1275 1275 ");
    assert_coverage(&report, 150, &[]);
}

#[test]
fn a_released_context_is_destroyed_and_nothing_of_the_checks_is_a_leak() {
    let host = program(
        "static void CL_CALLBACK destroyed(cl_context context, void *count) { ++*(volatile int *)count; }",
        r#"static volatile int count;
        for (int i = 0; i < 3; i++) {
            clSetContextDestructorCallback(context, destroyed, (void *)&count);
            cl_mem x = BUFFER(64);
            WRITE(x, 4, &i);
            cl_kernel add = add_to(x, 1);
            // A queue keeps its context alive, so the last launch may come after this.
            if (i == 1) clReleaseContext(context);
            LAUNCH(add, 1);
            print_first(x);
            clReleaseKernel(add), clReleaseMemObject(x), clReleaseCommandQueue(queue);
            if (i != 1) clReleaseContext(context);
            while (count <= i) usleep(1000);
            set_up();
        }"#,
    );
    let (out, report) = run(&host, "--timeout 100", 0);
    assert_eq!(
        (out.as_str(), column(&report["findings"], "id").len()),
        ("1 2 3 ", 0),
        "{report:#}"
    );
    assert_coverage(&report, 3, &[]);
}

#[test]
fn each_device_gets_the_options_of_its_own_build() {
    let host = program(
        "",
        r#"cl_device_id devices[2];
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL);
        context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
        const char *source = "kernel void put(global int *x) { *x = N; }";
        cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        clBuildProgram(program, 1, &devices[0], "-DN=1", NULL, NULL);
        clBuildProgram(program, 1, &devices[1], "-DN=2", NULL, NULL);
        cl_kernel put = clCreateKernel(program, "put", NULL);
        for (int i = 0; i < 2; i++) {
            queue = clCreateCommandQueue(context, devices[i], 0, NULL);
            cl_mem x = BUFFER(4);
            SET(put, 0, x);
            LAUNCH(put, 1);
            print_first(x);
        }"#,
    );
    let mut command = host.under("sanitize --deny-unchecked");
    assert_eq!(text(command.env("POCL_DEVICES", "basic pthread"), 0).0, "1 2 ");
}

#[test]
fn forked_and_started_processes_are_checked_too() {
    let host = super::Host::new(&format!(
        "{}#include <sys/wait.h>
        int main(int count, char **words) {{
            if (count == 1 && fork() == 0) execl(words[0], words[0], \"again\", NULL);
            if (count == 1) fork();
            set_up();
            LAUNCH(add_to(ZEROS(4), 1), 5);
            tear_down();
            while (wait(NULL) > 0) {{}}
        }}",
        include_str!("helpers.h")
    ));
    let report = run(&host, "", 1).1;
    assert_coverage(&report, 3, &[]);
    let [finding] = errors(&report)[..] else { panic!("{report:#}") };
    assert_eq!(finding["count"], 3);
}

#[test]
fn a_long_path_of_the_temporary_folder_does_no_harm() {
    let host = program("", "LAUNCH(add_to(ZEROS(4), 1), 4);");
    let folder = host.path("long".repeat(40));
    fs::create_dir(&folder).unwrap();
    text(host.under("sanitize --deny-unchecked").env("TMPDIR", folder), 0);
}

#[test]
fn a_process_that_outlives_clkit_goes_on_unchecked() {
    let host = super::Host::new(&format!(
        r#"{}int main(void) {{
            int ready[2];
            pipe(ready);
            if (fork()) return read(ready[0], ready, 1) != 1;
            set_up();
            cl_mem x = ZEROS(4);
            cl_kernel add = add_to(x, 1);
            LAUNCH(add, 4);
            write(ready[1], "", 1);
            int launches = 1, sum;
            while (!access(getenv("CLKIT_LAYER_RECORDS"), F_OK))
                LAUNCH(add, 4), launches++;
            LAUNCH(add, 4), launches++;
            READ(x, 4, &sum);
            printf("%d", sum - launches);
        }}"#,
        include_str!("helpers.h")
    ));
    // The output ends only when that process does. Each of its launches has run once.
    assert_eq!(text(&mut host.under("sanitize --checks bounds"), 0).0, "0");
}

#[test]
fn the_records_are_followed_while_another_thread_fills_them() {
    let host = program(
        "static volatile int stop, calls;
        static void *chatter(void *unused) {
            for (; !stop; calls++) clGetPlatformIDs(1, &platform, NULL);
            return NULL;
        }",
        "cl_mem x = ZEROS(1);
        cl_kernel add = add_to(x, 1);
        LAUNCH(add, 1);
        pthread_t thread;
        pthread_create(&thread, NULL, chatter, NULL);
        int launches = 1, sum;
        // The calls fill several blocks of records.
        while (calls < 50000) LAUNCH(add, 1), launches++;
        stop = 1, pthread_join(thread, NULL);
        READ(x, 4, &sum);
        printf(\"%d\", sum - launches);",
    );
    assert_eq!(run(&host, "--checks bounds --deny-unchecked", 0).0, "0");
}

#[test]
fn a_release_on_the_thread_of_pocl_does_not_wait_for_the_check_that_waits_for_it() {
    let host = program(
        "static void CL_CALLBACK release_context(cl_mem gone, void *unused) {
            usleep(500000);
            clReleaseContext(context);
        }",
        "cl_mem x = ZEROS(1), large = BUFFER(64 << 20);
        cl_kernel add = add_to(x, 1);
        LAUNCH(add, 1);
        clRetainContext(context);
        clSetMemObjectDestructorCallback(large, release_context, NULL);
        clEnqueueFillBuffer(queue, large, \"\", 1, 0, 64 << 20, 0, NULL, NULL);
        clReleaseMemObject(large);
        LAUNCH(add, 1);
        print_first(x);",
    );
    let mut command = host.under("sanitize --checks bounds --deny-unchecked --timeout 120");
    assert_eq!(text(command.env("POCL_MAX_PTHREAD_COUNT", "1"), 0).0, "2 ");
}
