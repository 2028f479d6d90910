//! Launches that run as they are, and what the report says of them.

use clkit_testing::assert_mentions;

use super::{assert_coverage, errors, program, run};
use crate::{column, text};

#[test]
fn only_the_launches_behind_a_user_event_are_unchecked() {
    let host = program(
        "",
        "cl_command_queue held = clCreateCommandQueue(context, device, 0, NULL);
        cl_mem x = ZEROS(1), y = ZEROS(1);
        cl_kernel add = add_to(x, 1);
        cl_event gate = clCreateUserEvent(context, NULL);
        clEnqueueTask(held, add, 1, &gate, NULL);
        clEnqueueTask(held, add, 0, NULL, NULL);
        LAUNCH(with_arguments(add, y, 1), 1);
        clSetUserEventStatus(gate, CL_COMPLETE);
        clEnqueueTask(held, with_arguments(add, x, 1), 0, NULL, NULL);
        clFinish(held);
        print_first(x), print_first(y);",
    );
    let (out, report) = run(&host, "", 0);
    assert_eq!((out.as_str(), &report["unchecked"][0]["launches"]), ("3 1 ", &2.into()));
    assert_coverage(&report, 2, &["user event"]);

    let (_, lines) = text(&mut host.under("sanitize --deny-unchecked"), 1);
    let summary =
        "2 launches checked; 1 kernel not checked; --deny-unchecked makes that a failure.";
    assert_mentions(lines, &["Not checked: the code of `add`.", summary]);
    assert_coverage(&run(&host, "--checks api --deny-unchecked", 0).1, 0, &[]);
}

#[test]
fn a_launch_in_a_callback_does_not_wait() {
    let host = program(
        "static volatile int done;
        static void CL_CALLBACK launch(cl_event event, cl_int status, void *add) { LAUNCH(add, 1), done = 1; }",
        "cl_mem x = ZEROS(1);
        cl_kernel add = add_to(x, 1);
        cl_event gate = clCreateUserEvent(context, NULL), filled;
        clEnqueueFillBuffer(queue, x, &(int){5}, 4, 0, 4, 1, &gate, &filled);
        clSetEventCallback(filled, CL_COMPLETE, launch, add);
        clSetUserEventStatus(gate, CL_COMPLETE);
        while (!done) usleep(1000);
        LAUNCH(add, 1);
        print_first(x);",
    );
    let (out, report) = run(&host, "--timeout 100", 0);
    assert_eq!(out, "7 ");
    assert_coverage(&report, 1, &["in a callback"]);
}

#[test]
fn a_queue_that_waits_for_the_launching_thread_is_no_deadlock() {
    let host = program(
        "static volatile int has_launched;
        static void CL_CALLBACK hold(void *unused) { while (!has_launched) usleep(1000); }",
        "cl_mem x = ZEROS(1);
        cl_kernel add = add_to(x, 1);
        clEnqueueNativeKernel(queue, hold, &x, sizeof x, 0, NULL, NULL, 0, NULL, NULL);
        LAUNCH(add, 1);
        has_launched = 1;
        print_first(x);",
    );
    let (out, report) = run(&host, "--timeout 100", 0);
    assert_eq!(out, "1 ");
    assert_coverage(&report, 0, &["may have held them up"]);
}

#[test]
fn shared_virtual_memory_is_unchecked() {
    let host = program(
        "",
        "int *x = clSVMAlloc(context, CL_MEM_READ_WRITE, 4, 0);
        cl_kernel add = add_to(ZEROS(1), 1);
        clSetKernelArgSVMPointer(add, 0, x);
        LAUNCH(add, 1);
        add = add_to(ZEROS(1), 1);
        clSetKernelExecInfo(add, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof x, &x);
        LAUNCH(add, 1);",
    );
    assert_coverage(
        &run(&host, "", 0).1,
        0,
        &["argument 0 is shared virtual", "clSetKernelExecInfo"],
    );
}

#[test]
fn a_kernel_that_never_ends_is_named_after_the_findings_so_far() {
    // The program ends itself, once the second launch has begun.
    let host = program(
        "static void *stop(void *flag) {
            while (!*(volatile int *)flag) usleep(1000);
            raise(SIGKILL);
        }",
        r#"LAUNCH(add_to(ZEROS(4), 1), 5);
        int *flag = aligned_alloc(4096, 4096);
        *flag = 0;
        cl_mem shared = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4096, flag, NULL);
        cl_kernel spin = build("kernel void spin(volatile global int *x) { *x = 1; while (*x) {} }", "spin");
        SET(spin, 0, shared);
        pthread_create(&(pthread_t){0}, NULL, stop, flag);
        LAUNCH(spin, 1);"#,
    );
    let report = run(&host, "--checks bounds --timeout 100", 1).1;
    assert_eq!((errors(&report).len(), &report["exit_status"]), (1, &137.into()));
    assert_eq!(column(&report["unchecked"], "kernel"), ["spin"]);
    assert_coverage(&report, 1, &["had not finished"]);
}
