//! The host memory of non-blocking transfers.

use super::{assert_finds, program};
use crate::text;

const CHANGED: &str = "error[changed-during-write]";
const USED: &str = "error[used-during-read]";
const LARGE: &str = "#define SIZE (1 << 16)
    #define PAGES() mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)";

#[cfg(target_arch = "x86_64")]
const TAKE_WATCHPOINT: &str = "#include <linux/hw_breakpoint.h>
    #include <linux/perf_event.h>
    #include <sys/syscall.h>
    int take_watchpoint(void) {
        static char unused;
        struct perf_event_attr watchpoint = {
            PERF_TYPE_BREAKPOINT, sizeof watchpoint, .exclude_kernel = 1, .exclude_hv = 1,
            .bp_type = HW_BREAKPOINT_RW, .bp_addr = (size_t)&unused, .bp_len = 1};
        return syscall(SYS_perf_event_open, &watchpoint, 0, -1, -1, 0) >= 0;
    }";

#[test]
fn the_source_of_a_write_must_stay_as_it_is() {
    let host = program(
        &format!(
            "{LARGE}
            void send_local(void) {{ char local[256] = {{1}}; SEND(queue, buffer, 256, local, PLAIN); }} // local"
        ),
        &[
            "SEND(queue, buffer, 1000, data, PLAIN); // changed
            data[999]++;
            clFinish(queue); // finishes",
            "for (int i = 0; i < 2; i++) data[0]++, SEND(queue, buffer, 4, data, PLAIN); // loop",
            "SEND(queue, buffer, 8, data, GIVES(event));
            SEND(queue, buffer, 8, more, PLAIN); // second of two
            clWaitForEvents(1, &event);
            data[0]++, more[0]++;",
            "send_local();",
            // The pause lets the driver finish, so that it does not crash.
            "char *pages = PAGES();
            SEND(queue, BUFFER(SIZE), SIZE, pages, GIVES(event)); // freed
            clFlush(queue), sleep(1), munmap(pages, SIZE);",
        ],
    );
    let first = "the 1000 bytes of host memory of a non-blocking `clEnqueueWriteBuffer` changed \
        before the program waited for it";
    assert_finds(
        &host,
        1,
        &[
            ("// changed", CHANGED, first, Some("// finishes")),
            ("// loop", CHANGED, "the 4 bytes", None),
            ("// second of two", CHANGED, "the 8 bytes", None),
            ("// local", CHANGED, "the 256 bytes", None),
            ("// freed", "error[freed-during-transfer]", "the 65536 bytes", None),
        ],
    );
}

#[test]
fn a_read_that_is_never_awaited_is_a_warning() {
    let host = program("", &["FETCH(queue, buffer, 64, data, PLAIN); // here\nreturn sleep(1);"]);
    let message = "never waited for a non-blocking `clEnqueueReadBuffer` of 64 bytes";
    assert_finds(&host, 0, &[("// here", "warning[read-never-awaited]", message, None)]);
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_large_array_must_not_be_used_before_its_read_is_awaited() {
    let host = program(
        LARGE,
        &[
            "char *heap = malloc(SIZE);
            FETCH(queue, BUFFER(SIZE), SIZE, heap, PLAIN); // heap
            sum(heap + 9000, 1);",
            "char stack[SIZE];
            FETCH(queue, BUFFER(SIZE), SIZE, stack, GIVES(event)); // stack
            clFlush(queue);
            stack[20000] = 1; // stores",
            "static char first[SIZE], second[SIZE];
            cl_mem large = BUFFER(SIZE);
            FETCH(queue, large, SIZE, first, PLAIN); // first of two
            FETCH(queue, large, SIZE, second, PLAIN);
            sum(first + 30000, 1);",
        ],
    );
    assert_finds(
        &host,
        1,
        &[
            ("// heap", USED, "the host used byte 9000 of the 65536 bytes", Some("// sums")),
            ("// stack", USED, "byte 20000 ", Some("// stores")),
            ("// first of two", USED, "byte 30000 ", Some("// sums")),
        ],
    );
}

#[cfg(target_arch = "x86_64")]
#[test]
fn an_early_use_is_found_if_no_call_follows() {
    let host = program(
        LARGE,
        &["char *heap = malloc(SIZE);
        FETCH(queue, BUFFER(SIZE), SIZE, heap, PLAIN); // last call
        sum(heap + 9000, 1);
        return 0;"],
    );
    assert_finds(&host, 1, &[("// last call", USED, "byte 9000 ", Some("// sums"))]);
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_small_array_is_watched_if_the_system_has_watchpoints() {
    let host = program(
        TAKE_WATCHPOINT,
        &[
            r#"printf("%d", take_watchpoint());"#,
            "char small[16];
            FETCH(queue, buffer, 16, small, PLAIN); // small
            FILL(queue, buffer, 0, 16, PLAIN);
            sum(small, 16);",
            "FILL(queue, buffer, 0, 8, GIVES(event));
            FETCH(queue, buffer, 8, data, PLAIN); // after the event
            clWaitForEvents(1, &event);
            more[1] = data[0]; // first use
            sum(data, 8);",
        ],
    );
    let expected = [
        ("// small", USED, "byte 0 of the 16 bytes", Some("// sums")),
        ("// after the event", USED, "byte 0 of the 8 bytes", Some("// first use")),
    ];
    match host.plain_output().as_str() {
        "1" => assert_finds(&host, 1, &expected),
        _ => assert_finds(&host, 0, &[]),
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_read_that_cannot_be_watched_is_a_gap() {
    let read = "FETCH(queue, buffer, 16, data, PLAIN), sum(data, 16);";
    let host = program(TAKE_WATCHPOINT, &["while (take_watchpoint());", read]);
    let report = host.report("sanitize", 0);
    let gap = crate::inspect::row(&report["gaps"], "id", "unwatched-memory");
    assert_eq!(gap["names"], serde_json::json!(["clEnqueueReadBuffer"]));
}

#[test]
fn correct_transfers_get_nothing_and_work() {
    let host = program(
        &format!(
            r#"{LARGE}
            #include <semaphore.h>
            #include <sys/wait.h>
            char large[SIZE];
            sem_t woken;
            cl_mem letters;
            // A system call fails on a guarded page.
            void show(void) {{ if (write(1, large + 9000, 1) != 1) abort(); sum(large, SIZE); }}
            void show_and_wake(cl_event event, cl_int status, void *data) {{ show(), sem_post(&woken); }}
            void *finish_and_show(void *data) {{ clFinish(queue), show(); return NULL; }}
            #define FETCH_LARGE(...) FETCH(queue, letters, SIZE, large, __VA_ARGS__), clFlush(queue)"#
        ),
        &[
            "letters = BUFFER(SIZE), FILL(queue, letters, 0, SIZE, PLAIN), sem_init(&woken, 0, 0);",
            "FETCH_LARGE(PLAIN), clFinish(queue), show();",
            "FETCH_LARGE(PLAIN), READ(buffer, 1, data), show();",
            "FETCH_LARGE(GIVES(event)), poll_for(event), show();",
            "FETCH_LARGE(GIVES(event));
            clSetEventCallback(event, CL_COMPLETE, show_and_wake, NULL), sem_wait(&woken);",
            "FETCH_LARGE(PLAIN);
            pthread_t thread;
            pthread_create(&thread, NULL, finish_and_show, NULL), pthread_join(thread, NULL);",
            "FETCH_LARGE(PLAIN), FETCH_LARGE(PLAIN), clFinish(queue), show();",
            "FETCH_LARGE(PLAIN);
            if (fork() == 0) _exit(0);
            wait(NULL);",
            "cl_event gate = clCreateUserEvent(context, NULL);
            SEND(queue, buffer, 8, data, AFTER(gate)), FETCH_LARGE(PLAIN);
            data[0]++;
            clSetUserEventStatus(gate, CL_COMPLETE), clFinish(queue), show();",
            // Double buffering.
            "cl_event sent[2];
            for (int i = 0; i < 8; i++) {
                char *half = i % 2 ? data : more;
                if (i >= 2) clWaitForEvents(1, &sent[i % 2]);
                half[0]++;
                SEND(queue, buffer, 8, half, GIVES(sent[i % 2]));
            }",
            // In the rest, it is a device that changes the source of a write.
            "SEND(queue, buffer, 8, data, PLAIN), FETCH(queue, letters, 8, data, PLAIN);
            clFlush(queue), usleep(100000);",
            "memset(data, 0, 8), RUN(queue, scale_of(buffer, 2), 0, 256, PLAIN);
            FETCH(queue, letters, 8, data, GIVES(event)), SEND(other, BUFFER(8), 8, data, AFTER(event));
            clFlush(queue), sleep(1);",
            "char *pages = PAGES();
            cl_mem shared = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, SIZE, pages, NULL);
            SEND(queue, buffer, 8, pages, PLAIN), FILL(queue, shared, 0, 8, PLAIN);
            clFlush(queue), usleep(100000);",
        ],
    );
    assert_finds(&host, 0, &[]);
    assert_eq!(text(&mut host.under("sanitize --checks api,barriers"), 0).0, "aaaaaaa");
}

#[test]
fn a_fault_of_the_program_reaches_its_own_handler() {
    let host = program(
        &format!(
            r#"{LARGE}
            void on_fault(int signal) {{ _exit(7); }}"#
        ),
        &["signal(SIGSEGV, on_fault);
        FETCH(queue, BUFFER(SIZE), SIZE, PAGES(), PLAIN);
        *(volatile char *)8 = 1;"],
    );
    assert_finds(&host, 7, &[]);
}
