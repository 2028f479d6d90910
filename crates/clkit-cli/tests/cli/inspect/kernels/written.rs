//! What the host does to a buffer decides whether a kernel may read it.

use super::{errors, program, run};

/// Each step gets the new buffers `x` and `y` of 16 `int`s, and `data` of that size. A kernel then
/// reads `x[5]`. The step says whether that has no value.
const STEPS: &[(&str, bool)] = &[
    ("", true),
    ("x = ZEROS(16);", false),
    ("x = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 64, data, NULL);", false),
    ("WRITE(x, 24, data);", false),
    ("WRITE(x, 20, data);", true),
    ("clEnqueueFillBuffer(queue, x, data, 4, 20, 4, 0, NULL, NULL);", false),
    // A shadow is filled in three parts: the aligned middle, and its two ends.
    ("clEnqueueFillBuffer(queue, x, data, 1, 3, 38, 0, NULL, NULL);", false),
    ("clEnqueueFillBuffer(queue, x, data, 1, 19, 38, 0, NULL, NULL);", false),
    ("clEnqueueFillBuffer(queue, x, data, 1, 24, 33, 0, NULL, NULL);", true),
    ("RECT(x, 4);", false),
    ("RECT(x, 8);", true),
    ("MAP(x, CL_MAP_WRITE);", false),
    ("MAP(x, CL_MAP_READ);", true),
    ("WRITE(y, 4, data), COPY(y, x, 0, 20);", false),
    ("WRITE(y, 4, data), WRITE(x, 64, data), COPY(y, x, 4, 20);", true),
    // Only the device knows what a kernel has written.
    ("PUT(y), COPY(y, x, 0, 20), clReleaseMemObject(y);", false),
    ("PUT(y), COPY(y, x, 4, 20);", true),
    ("PUT(x), clEnqueueFillBuffer(queue, x, data, 4, 20, 4, 0, NULL, NULL);", false),
    (
        "WRITE(y, 8, data), clEnqueueCopyBufferRect(queue, y, x, AT(0), AT(4), (size_t[]){4, 2, 1}, 4, 0, 16, 0, 0, NULL, NULL);",
        false,
    ),
    (
        "clEnqueueCopyImageToBuffer(queue, IMAGE(NULL), x, AT(0), (size_t[]){1, 1, 1}, 16, 0, NULL, NULL);",
        false,
    ),
    (
        "clEnqueueWriteImage(queue, IMAGE(x), CL_TRUE, AT(0), (size_t[]){4, 1, 1}, 0, 0, data, 0, NULL, NULL);",
        false,
    ),
    ("y = PART(x), WRITE(y, 24, data), clReleaseMemObject(y);", false),
    ("y = x, x = PART(y), clReleaseMemObject(y);", true),
    (
        "clEnqueueNativeKernel(queue, native, &x, sizeof x, 1, &x, (const void *[]){&x}, 0, NULL, NULL);",
        false,
    ),
    // This launch is not checked, so it may have written anything.
    (
        "cl_event gate = clCreateUserEvent(context, NULL); SET(put, 0, x), clEnqueueTask(queue, put, 1, &gate, NULL), clSetUserEventStatus(gate, 0);",
        false,
    ),
];

const HELPERS: &str = "
#define AT(x) (size_t[]){x, 0, 0}
#define RECT(to, x) clEnqueueWriteBufferRect(queue, to, CL_TRUE, AT(x), AT(0), (size_t[]){4, 4, 1}, 16, 0, 0, 0, data, 0, NULL, NULL)
#define MAP(x, flags) clEnqueueUnmapMemObject(queue, x, clEnqueueMapBuffer(queue, x, CL_TRUE, flags, 0, 64, 0, NULL, NULL, NULL), 0, NULL, NULL)
#define COPY(from, to, from_at, to_at) clEnqueueCopyBuffer(queue, from, to, from_at, to_at, 4, 0, NULL, NULL)
#define PUT(x) SET(put, 0, x), LAUNCH(put, 1)
#define PART(x) clCreateSubBuffer(x, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 32}, NULL)
#define IMAGE(x) clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, \\
    &(cl_image_desc){x ? CL_MEM_OBJECT_IMAGE1D_BUFFER : CL_MEM_OBJECT_IMAGE1D, 4, .buffer = x}, NULL, NULL)
static void CL_CALLBACK native(void *unused) {}
static int data[16];";

#[test]
fn a_read_is_a_finding_only_if_nothing_gave_the_bytes_a_value() {
    let steps = STEPS.iter().zip(0..).map(|((step, _), number)| {
        format!(
            "{{ cl_mem x = BUFFER(64), y = BUFFER(64); {step}
            SET(get, 0, x), LAUNCH(get, 1), clFinish(queue); }} // step {number}.\n"
        )
    });
    let start = r#"cl_kernel put = build("kernel void put(global int *x) { x[0] = 1; }", "put");
        cl_kernel get = build("kernel void get(global int *x) { if (x[5] == 99) x[0] = 1; }", "get");"#;
    let host = program(HELPERS, &format!("{start}\n{}", String::from_iter(steps)));
    let report = run(&host, "--checks uninit", 1).1;
    let [finding] = errors(&report)[..] else { panic!("{report:#}") };
    let related = finding["related"].as_array().unwrap().iter();
    let lines = Vec::from_iter(related.chain([finding]).map(|it| &it["host"]["line"]));
    for ((step, is_unwritten), number) in STEPS.iter().zip(0..) {
        let line = host.line_of(&format!("// step {number}.")).into();
        assert_eq!(lines.contains(&&line), *is_unwritten, "{step}");
    }
}
