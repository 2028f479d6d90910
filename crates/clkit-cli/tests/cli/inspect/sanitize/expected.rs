//! Failures that a program expects, and the same failures when it does not.

use clkit_testing::assert_mentions;

use crate::column;
use crate::inspect::{Host, row};

#[test]
fn what_a_program_only_tries_is_a_note() {
    let host = Host::doing(
        "cl_device_id gpu;
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &gpu, NULL);
        char name[1000];
        clGetDeviceInfo(device, 0x4000, sizeof name, name, NULL);
        clGetDeviceInfo(device, CL_DEVICE_NAME, 1, name, NULL);
        clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);

        const unsigned char *stale = (const unsigned char *)\"from another driver\";
        clCreateProgramWithBinary(context, 1, &device, &(size_t){19}, &stale, NULL, NULL);
        const char *source = \"#error no\";
        cl_program trial = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        clBuildProgram(trial, 0, NULL, \"\", NULL, NULL);
        clReleaseProgram(trial);

        cl_mem buffer = BUFFER(1ul << 50);
        if (!buffer) buffer = BUFFER(4);
        cl_kernel scale = scale_of(buffer, 2);
        size_t size = 100000;
        while (clEnqueueNDRangeKernel(queue, scale, 1, NULL, &size, &size, 0, NULL, NULL)) size = 1;
        clFinish(queue); clReleaseKernel(scale); clReleaseMemObject(buffer);",
    );
    let findings = &host.report("sanitize --checks api", 0)["findings"];
    assert_eq!(
        column(findings, "id"),
        [
            "no-device",
            "call-failed",
            "query-size",
            "call-failed",
            "build-failed",
            "buffer-size",
            "work-size"
        ]
    );
    assert_eq!(column(findings, "severity"), ["note"; 7]);
}

#[test]
fn a_tutorial_that_finds_no_gpu_is_told_of_the_flag() {
    for reaction in ["return 3;", "{}"] {
        let host = Host::new(&format!(
            "int main(void) {{
                clGetPlatformIDs(1, &platform, NULL);
                if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL)) {reaction} // here
                context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
                queue = clCreateCommandQueue(context, device, 0, NULL);
                tear_down();
            }}"
        ));
        let findings = &host.report("sanitize --checks api", 1)["findings"];
        assert_eq!(column(findings, "id"), ["no-device"]);
        let finding = row(findings, "severity", "error");
        assert_eq!(finding["host"]["line"], host.line_of("// here"));
        assert_mentions(finding, &["`Portable Computing Language` has no GPU", "-d cpu"]);
        assert!(column(&host.report("sanitize -d cpu", 0)["findings"], "id").is_empty());
    }
}

#[test]
fn the_librarys_trial_builds_are_notes() {
    let host = Host::new("int main(void) {}");
    let source = "typedef struct opaque opaque; kernel void k(global opaque *p) {}";
    std::fs::write(host.path("k.cl"), source).unwrap();
    let mut command = crate::clkit(&host.vendors, "sanitize --json --");
    command.args([env!("CARGO_BIN_EXE_clkit"), "check", "k.cl"]).current_dir(host.path(""));
    let report: serde_json::Value = serde_json::from_str(&crate::text(&mut command, 0).0).unwrap();
    assert_eq!(row(&report["findings"], "id", "build-failed")["severity"], "note");
}
