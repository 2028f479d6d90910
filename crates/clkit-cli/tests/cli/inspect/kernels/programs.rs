//! The forms in which a program can give its kernels and their arguments.

use std::fs;

use super::{assert_coverage, errors, program, run};
use crate::text;

#[test]
fn a_binary_is_checked_only_if_the_run_has_shown_its_source() {
    let host = program(
        "",
        r#"static unsigned char room[4 << 20], *binary = room;
        size_t size;
        FILE *cache = fopen("cache.bin", "rb");
        if (cache) {
            size = fread(room, 1, sizeof room, cache);
        } else {
            cl_program first = clCreateProgramWithSource(context, 1, (const char **)&ADD, NULL, NULL);
            clBuildProgram(first, 0, NULL, NULL, NULL, NULL);
            clGetProgramInfo(first, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
            clGetProgramInfo(first, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
            clReleaseProgram(first);
            fwrite(room, 1, size, fopen("cache.bin", "wb"));
        }
        cl_program loaded = clCreateProgramWithBinary(context, 1, &device, &size, (void *)&binary, NULL, NULL);
        clBuildProgram(loaded, 0, NULL, NULL, NULL, NULL);
        cl_mem x = ZEROS(4);
        LAUNCH(with_arguments(clCreateKernel(loaded, "add", NULL), x, 7), 4);
        print_first(x);"#,
    );
    for (checked, reasons) in [(1, &[][..]), (0, &["empty it or turn it off"])] {
        let (out, report) = run(&host, "", 0);
        assert_eq!(out, "7 ");
        assert_coverage(&report, checked, reasons);
    }
}

#[test]
fn known_caches_are_off_unless_the_user_has_chosen() {
    let host = program(
        "",
        r#"printf("%s %s", getenv("OPENCV_OPENCL_CACHE_ENABLE"), getenv("PYOPENCL_NO_CACHE"));"#,
    );
    let printed = |flags| {
        let mut command = host.under(flags);
        text(command.env("OPENCV_OPENCL_CACHE_ENABLE", "yes").env_remove("PYOPENCL_NO_CACHE"), 0).0
    };
    assert_eq!(printed("sanitize"), "yes 1");
    assert_eq!(printed("sanitize --checks api"), "yes (null)");
}

#[test]
fn linked_parts_keep_their_own_options_and_headers() {
    let host = program(
        "",
        r##"const char *texts[] = {
            "#include \"put.h\"\nkernel void add(global int *x, int n) { put(x, n + N); }",
            "#include \"disk.h\"\nvoid put(global int *x, int n) {\n    x[0] = n, x[PLACE] = n;\n}",
            "void put(global int *x, int n);",
        }, *name = "put.h";
        cl_program parts[3];
        for (int i = 0; i < 3; i++) parts[i] = clCreateProgramWithSource(context, 1, &texts[i], NULL, NULL);
        clCompileProgram(parts[0], 0, NULL, "-DN=10", 1, &parts[2], &name, NULL, NULL);
        clCompileProgram(parts[1], 0, NULL, "-DN=4 -I headers", 0, NULL, NULL, NULL, NULL);
        cl_program linked = clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, NULL);
        cl_mem x = ZEROS(4);
        LAUNCH(with_arguments(clCreateKernel(linked, "add", NULL), x, 1), 1);
        print_first(x);"##,
    );
    fs::create_dir(host.path("headers")).unwrap();
    fs::write(host.path("headers/disk.h"), "#define PLACE N\n").unwrap();
    let (out, report) = run(&host, "", 1);
    let [finding] = errors(&report)[..] else { panic!("{report:#}") };
    let access = &finding["accesses"][0];
    assert_eq!(
        (out.as_str(), &access["file"], &access["line"]),
        ("11 ", &"<source 2>".into(), &3.into())
    );
}

#[test]
fn every_kind_of_argument_reaches_the_twin() {
    let host = program(
        "",
        r#"cl_kernel k = build(
            "kernel void k(global int *part, global int *none, local int *t, read_only image2d_t image,"
            "              sampler_t sampler, long zero, int4 v) {"
            "    t[1] = read_imagei(image, sampler, (int2)(9, 0)).x;"
            "    part[0] = t[1] + (none == 0) + zero + v.w;"
            "    part[4] = 0;"
            "}", "k");
        cl_mem whole = ZEROS(1024), none = NULL;
        cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){2048, 16}, NULL); // part
        cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_SIGNED_INT32},
            &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 1, 1}, (int[]){100, 0, 0, 0}, NULL);
        cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
        cl_long zero = 0;
        cl_int4 v = {{0, 0, 0, 20}};
        SET(k, 0, part), SET(k, 1, none), clSetKernelArg(k, 2, 8, NULL), SET(k, 3, image);
        SET(k, 4, sampler), SET(k, 5, zero), SET(k, 6, v);
        LAUNCH(k, 1);
        print_first(part);"#,
    );
    let (out, report) = run(&host, "--checks bounds", 1);
    let [finding] = errors(&report)[..] else { panic!("{report:#}") };
    assert_eq!((out.as_str(), &finding["id"]), ("121 ", &"out-of-bounds".into()));
    assert_eq!(finding["related"][0]["host"]["line"], host.line_of("// part"));
}

#[test]
fn a_twin_never_has_another_header_than_its_kernel() {
    let host = program(
        r##"static cl_kernel with_step(int step) {
            FILE *header = fopen("step.h", "w");
            fprintf(header, "#define STEP %d\n", step), fclose(header);
            const char *source = "#include \"step.h\"\nkernel void add(global int *x, int n) { *x += STEP; }";
            cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
            clBuildProgram(program, 0, NULL, "-I .", NULL, NULL);
            // The times of files are coarse.
            usleep(20000);
            return clCreateKernel(program, "add", NULL);
        }"##,
        "cl_mem x = ZEROS(1);
        LAUNCH(with_arguments(with_step(1), x, 0), 1);
        cl_kernel stale = with_step(20);
        LAUNCH(with_arguments(with_step(300), x, 0), 1);
        LAUNCH(with_arguments(stale, x, 0), 1);
        print_first(x);",
    );
    let (out, report) = run(&host, "--checks bounds", 0);
    assert_eq!(out, "321 ");
    assert_coverage(&report, 2, &["step.h` has changed since the build"]);
}
