//! Damages kernels at random. The front end must give a tree or an error, and never panic.
//!
//! `CLKIT_TEST_KERNELS` names a folder of more kernels: `NAME.cl`, with options in `NAME.options`.

use std::fs;
use std::path::Path;

use clkit_lang::{Error, Input, Tokens, parse, preprocess};
use clkit_source::Disk;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

const KERNEL: &str = r#"
#define AT(a, i) (a)[(i) * WIDTH]
#define VECTOR(type, n) type##n
#if defined(cl_khr_fp64) && WIDTH > 1
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef struct Node { global struct Node *next; VECTOR(float, 4) at; char name[2 + WIDTH]; } Node;
typedef union __attribute__((aligned(16))) { uint word; uchar4 bytes; } Bits;
enum Side { LEFT = 1 << 2, RIGHT };
constant int table[][2] = { { 1, 2 }, [2] = { sizeof(Node), 'a' } };
constant sampler_t sampler = CLK_FILTER_NEAREST;
static inline float twice(const float *restrict x) { return *x * 2.0f; }
kernel void k(global Node *nodes, local int *sums, read_only image2d_t image, int n) {
    size_t id = get_global_id(0);
    Bits bits = { .word = as_uint(nodes[id].at.x) };
    local float tile[8][8];
    float4 v = (float4)(read_imagef(image, sampler, (int2)(0, n)).xy, vload2(0, tile[1]));
#pragma unroll WIDTH
    for (int i = 0; i < n; i++) {
        switch (bits.bytes.s0 % 3) { case LEFT: continue; default: AT(sums, i) += i ? -i : ~n; }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    do { if (!atomic_inc(sums)) goto end; else n--; } while (n > 0 && nodes->next);
end:
    printf("%v4f\n", convert_int4_sat(v).hi.x + twice(&(float){ 1e3f }));
}
"#;

/// Words that start rare paths, or are at the edge of a range.
const WORDS: &str = "( ) [ ] { } , ; : ? * & . -> = - / % << ... # ## \n \n#define \n#if \n#endif \" ' \
    0 -1 0x7fffffffffffffff 0xffffffffffffffff 4294967296 1e999 '' '\\x' \"\\u\" é sizeof vec_step \
    typedef struct union enum void bool long float16 half pipe local kernel case __attribute__ \
    __typeof__ __asm__ [0] [-1] [0x7fffffffffffffff] [] .sF .lo .xyzwx () {} (void) \
    __attribute__((aligned(0))) __attribute__((packed)) __attribute__((ext_vector_type(0)))";

#[derive(Clone, Debug)]
enum Damage {
    Insert(&'static str),
    Replace(&'static str),
    /// Puts another word of the same kind in its place, which often keeps the syntax right.
    Exchange(Index),
    Remove(usize),
    Copy(Index, usize),
}

fn damage() -> impl Strategy<Value = Damage> {
    let word = || select(Vec::from_iter(WORDS.split(' ')));
    prop_oneof![
        1 => word().prop_map(Damage::Insert),
        1 => word().prop_map(Damage::Replace),
        3 => any::<Index>().prop_map(Damage::Exchange),
        1 => (1..6_usize).prop_map(Damage::Remove),
        1 => (any::<Index>(), 1..12_usize).prop_map(|(from, count)| Damage::Copy(from, count)),
    ]
}

fn damaged(words: &[String], damages: &[(Index, Damage)]) -> String {
    let mut words = Vec::from_iter(words.iter().map(String::as_str));
    let is_name = |word: &str| word.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    for (at, damage) in damages {
        let (at, length) = (at.index(words.len()), words.len());
        match *damage {
            Damage::Insert(word) => words.insert(at, word),
            Damage::Replace(word) => words[at] = word,
            Damage::Exchange(from) => {
                let mut later = words[from.index(length)..].iter().copied();
                words[at] = later.find(|it| is_name(it) == is_name(words[at])).unwrap_or("");
            }
            Damage::Remove(count) => words[at..length.min(at + count)].fill(""),
            Damage::Copy(from, count) => {
                let copy =
                    Vec::from_iter(words.iter().copied().skip(from.index(length)).take(count));
                words.splice(at..at, copy);
            }
        }
    }
    words.join(" ")
}

fn tokens(text: &str, options: &str) -> Result<Tokens, Error> {
    let input =
        Input { name: "k.cl", text, options, headers: &[], folder: Path::new(""), files: &Disk };
    preprocess(
        &input,
        8,
        &mut [("__OPENCL_C_VERSION__", "120"), ("__OPENCL_VERSION__", "120"), ("cl_khr_fp64", "1")],
    )
}

fn assert_survives_damage(name: &str, text: &str, options: &str) {
    // Shown only if the test fails.
    println!("in {name}");
    let whole = tokens(text, options).unwrap();
    let written = Vec::from_iter(text.split(' ').filter(|it| !it.is_empty()).map(String::from));
    let expanded = Vec::from_iter(whole.list.iter().map(|it| format!("{}\n", it.text)));
    parse(whole).unwrap();
    for (words, options) in [(written, options), (expanded, "")] {
        let config =
            Config { rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Config::default() };
        let result =
            TestRunner::new(config).run(&vec((any::<Index>(), damage()), 1..4), |damages| {
                if let Err(Error { place: Some(place), .. }) =
                    tokens(&damaged(&words, &damages), options).and_then(parse)
                {
                    prop_assert!(place.text.get(place.part.clone()).is_some(), "{place:?}");
                }
                Ok(())
            });
        result.unwrap();
    }
}

#[test]
fn a_damaged_kernel_gives_a_tree_or_an_error() {
    assert_survives_damage("this file", KERNEL, "-DWIDTH=4");
    let Some(folder) = std::env::var_os("CLKIT_TEST_KERNELS") else { return };
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|it| it == "cl") {
            let options = fs::read_to_string(path.with_extension("options")).unwrap_or_default();
            let text = clkit_source::read_text(&path, &Disk).unwrap();
            assert_survives_damage(&path.to_string_lossy(), &text, &options);
        }
    }
}
