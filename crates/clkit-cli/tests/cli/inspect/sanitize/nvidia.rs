//! A driver that accepts what others refuse, and refuses what they accept, as NVIDIA's does.

use std::fs;

use serde_json::Value;

use crate::inspect::Host;
use crate::inspect::other_layer::OtherLayer;
use crate::text;

/// Returns the program's output. `errors` has the id and the marker of each error or warning.
#[track_caller]
fn assert_errors(host: &Host, errors: &[(&str, &str)]) -> String {
    let (layer, mut command) =
        (OtherLayer::new(&["-DLIKE_NVIDIA"]), host.under("sanitize --checks api --report r.json"));
    let (output, _) = text(layer.add_to(&mut command), (!errors.is_empty()).into());
    let report: Value = serde_json::from_slice(&fs::read(host.path("r.json")).unwrap()).unwrap();
    let found = report["findings"].as_array().unwrap().iter().filter(|it| it["severity"] != "note");
    let found = found.map(|it| (it["id"].clone(), it["host"]["line"].clone()));
    let expected = errors.iter().map(|&(id, marker)| (id.into(), host.line_of(marker).into()));
    assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "{report:#}");
    output
}

#[test]
fn a_kernel_with_no_parameters_builds_and_its_callback_runs_once() {
    let host = Host::new(
        r#"static void built(cl_program program, void *name) { printf("%s ", (char *)name); }
        int main(void) {
            set_up();
            const char *sources[] = {"kernel void scale() {}", SCALE};
            for (int i = 0; i < 4; i++) {
                cl_program program = clCreateProgramWithSource(context, 1, &sources[i / 2], NULL, NULL);
                clBuildProgram(program, 0, NULL, "", i % 2 ? built : NULL, i % 2 ? "built" : NULL);
                cl_kernel kernel = clCreateKernel(program, "scale", NULL);
                printf("%d\n", kernel != NULL);
                clReleaseKernel(kernel); clReleaseProgram(program);
            }
            tear_down();
        }"#,
    );
    assert_eq!(assert_errors(&host, &[]), "1\nbuilt 1\n1\nbuilt 1\n");
}

#[test]
fn mistakes_are_found_although_the_call_succeeds() {
    let host = Host::doing(
        "cl_mem buffer = BUFFER(4096), huge = BUFFER(1ul << 50);
        cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4, 8}, NULL); // part
        cl_ulong end = 1;
        WRITE(huge, sizeof end, &end); // use
        cl_command_queue timed = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
        cl_event gate = clCreateUserEvent(context, NULL), done;
        clEnqueueFillBuffer(timed, buffer, &end, 4, 0, 4, 1, &gate, &done);
        clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL); // early
        clSetUserEventStatus(gate, CL_COMPLETE); clFinish(timed);",
    );
    assert_errors(
        &host,
        &[("sub-buffer", "// part"), ("buffer-size", "// use"), ("profiling-early", "// early")],
    );
}
