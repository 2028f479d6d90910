//! Structs by field.

use super::*;

const BODIES: &str = "
    typedef struct { short low, high; } Limits;
    typedef struct { char id; float3 pos; Limits limits[2]; bool on; union { int i; char c; } any; } Body;
    kernel void k(Limits step, global Body *b) {
        int i = get_global_id(0);
        b[i].pos.y += step.low;
        b[i].limits[1].high += step.high;
        #ifdef WRITES_PADDING
        ((global char *)&b[i])[1] = 99;
        #endif
    }";
const BODY: &str = "{id=7,pos=(1,2,3),limits=[{low=1,high=2},{low=3,high=4}],on=true,any=0}";

fn flags(more: &str) -> String {
    format!("--global 2 --arg step={{high=10,low=-1}} --arg b=fill:2:{BODY} {more}")
}

#[test]
fn fields_go_in_and_come_out_on_every_driver() {
    let limits = json!([{"low": 1, "high": 2}, {"low": 3, "high": 14}]);
    let body =
        json!({"id": 7, "pos": [1.0, 1.0, 3.0], "limits": limits, "on": 1, "any": [0, 0, 0, 0]});
    for driver in [POCL, RUSTICL, OCLGRIND] {
        let report = json(&mut KernelFolder::on(driver, BODIES).run(&flags("--print b")), 0);
        assert_eq!(report["fields"], json!({"b": [body, body]}), "{driver}");
        let bytes = report["outputs"]["b"].as_array().unwrap();
        assert_eq!((bytes.len(), &bytes[..2]), (96, &[json!(7), json!(0)][..]), "{driver}");
    }
}

#[test]
fn printed_structs_can_be_expected_and_a_difference_names_its_field() {
    let folder = KernelFolder::with(BODIES);
    let (out, _) = text(&mut folder.run(&flags("--print b")), 0);
    assert_mentions(&out, &["b = [\n  {id=7, pos=(1.0, 1.0, 3.0), limits=[{low=1, high=2}, "]);
    let printed = &out["b = ".len()..out.find("\n]").unwrap() + 2];
    text(folder.run(&flags("-D WRITES_PADDING --expect")).arg(format!("b={printed}")), 0);

    let wrong = || folder.run(&flags(&format!("--expect b=fill:2:{BODY}")));
    let differences = ["4 of 26 values", "b[0].pos.y is 1.0, expected 2.0", "b[1].limits[1].high"];
    assert_mentions(text(&mut wrong(), 1).0, &differences);
    let first =
        json!({"index": 0, "component": 20, "field": "pos.y", "got": "1.0", "expected": "2.0"});
    assert_eq!(json(&mut wrong(), 1)["comparisons"][0]["first"][0], first);
}

#[test]
fn a_list_of_bytes_is_still_compared_byte_by_byte() {
    let folder =
        KernelFolder::with("struct P { char a; short b; }; kernel void k(global struct P *p) {}");
    let run = |expected| folder.run(&format!("--global 1 --arg p=[1,2,3,0] --expect p={expected}"));
    text(&mut run("{a=1,b=3}"), 0);
    assert_mentions(text(&mut run("[1,0,3,0]"), 1).0, &["p[0][1] is 2, expected 0"]);
}

#[test]
fn the_layout_follows_macros_and_joined_files() {
    let folder = KernelFolder::with("kernel void k(global S *s) { s[1].b[N - 1] += s[1].a; }");
    let types = "#if __OPENCL_VERSION__ > 100\ntypedef struct __attribute__((packed)) { char a; int b[N]; } S;\n#endif";
    folder.write("types.cl", types);
    let report =
        json(&mut folder.run("--with types.cl -D N=2 --global 1 --arg s=iota:2 --print s"), 0);
    assert_eq!(report["fields"]["s"], json!([{"a": 0, "b": [1, 2]}, {"a": 3, "b": [4, 8]}]));
}

#[test]
fn a_wrong_field_is_a_misuse() {
    let folder = KernelFolder::with(
        "typedef struct { int id; float2 at; } S; union U { int i; float f; };
        kernel void k(S s, global union U *u, global int *n) {}",
    );
    let error = |s, u, n| {
        text(&mut folder.run(&format!("--global 1 --arg s={s} --arg u={u} --arg n={n}")), 2).1
    };
    let unknown = ["--arg s: the struct has no field `x`, only `id` and `at`", "'{id=0,at=(0,0)}'"];
    assert_mentions(error("{x=1}", "null", "null"), &unknown);
    assert_mentions(error("{id=1}", "null", "null"), &["no value is given for `at`"]);
    assert_mentions(error("{id=0.5,at=0}", "null", "null"), &["in `id`:", "0.5"]);
    assert_mentions(error("zeros:1", "[{i=1}]", "null"), &["give it as bytes: it is a union"]);
    assert_mentions(error("zeros:1", "null", "[{i=1}]"), &["only a struct has fields"]);
}

#[test]
fn a_kernel_that_clkit_cannot_read_keeps_its_bytes() {
    let source = "struct S { short a; }; kernel void k(global struct S *s) { s->a = 258; }";
    let folder = KernelFolder::with(&(unreadable_line() + source));
    let run = |value| folder.run(&format!("--global 1 --arg s={value} --print s"));
    assert_mentions(text(&mut run("zeros:1"), 0).0, &["s = [(2, 1)]"]);
    assert_mentions(text(&mut run("{a=1}"), 2).1, &["give it as bytes", "levels in a type"]);
}

#[test]
fn a_file_with_the_hosts_layout_gets_a_warning() {
    let folder = KernelFolder::with(
        "typedef struct { int id; float4 pos; } Body; kernel void k(global Body *b) {}",
    );
    let warnings = || text(&mut folder.run("--global 1 --arg b=@b.bin"), 0).1;
    folder.write("b.bin", [1f32; 5 * 8].map(f32::to_le_bytes).concat());
    assert_mentions(
        warnings(),
        &["`b.bin` has data where the struct has padding", "`pos` at byte 16"],
    );
    folder.write("b.bin", [&[1; 4][..], &[0; 12], &[1; 16]].concat().repeat(5));
    assert!(!warnings().contains("has data"));
}

#[test]
fn tune_takes_fields_whose_layout_varies() {
    let folder = KernelFolder::with(
        "typedef struct { T a; int b; } S; kernel void k(S s, global int *out) { *out = s.a + s.b; }",
    );
    let tune = "tune k.cl --param T=char,float --global 1 --arg s={a=1,b=2} --arg out=zeros:1 --expect out=[3]";
    let report = json(clkit(&folder.vendors, tune).current_dir(&folder.folder), 0);
    assert_eq!(crate::column(&report["trials"], "status"), ["ok", "ok"]);
}
