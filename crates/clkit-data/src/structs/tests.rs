use clkit::Scalar;
use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Element, Tolerance};

/// `struct { bool on; struct { char tag; } tags[2]; float3 pos; }`
fn layout() -> Layout {
    let field = |name: &str, offset, layout| Field { name: name.into(), offset, layout };
    let numbers = |scalar, width| Layout::Numbers(Element::vector(scalar, width));
    let tag = Layout::Struct { fields: vec![field("tag", 0, numbers(Scalar::Char, 1))], size: 1 };
    let fields = vec![
        field("on", 0, Layout::Bool),
        field("tags", 1, Layout::Array(Box::new(tag), 2)),
        field("pos", 16, numbers(Scalar::Float, 3)),
    ];
    Layout::Struct { fields, size: 32 }
}

#[test]
fn fields_go_to_their_offsets_in_any_order() {
    let bytes = layout().parse("{ pos = 2, on=true, tags=[{tag=7},{tag=-1}], }").unwrap();
    let pos = [2f32, 2.0, 2.0, 0.0].map(f32::to_le_bytes).concat();
    assert_eq!(bytes, [&[1, 7, 255][..], &[0; 13], &pos].concat());
    let printed = layout().contents(&bytes).to_string();
    assert_eq!(printed, "{on=1, tags=[{tag=7}, {tag=-1}], pos=(2.0, 2.0, 2.0)}");
    assert_eq!(layout().parse(&layout().example()).unwrap(), [0; 32]);
}

#[test]
fn an_error_names_the_field() {
    for (text, error) in [
        ("{on=1}", "no value is given for `tags` and `pos`"),
        ("{x=1}", "the struct has no field `x`, only `on`, `tags` and `pos`"),
        ("{on=1,on=0}", "the field `on` is given twice"),
        ("{1,2}", "write `1` as FIELD=VALUE"),
        ("{on=2,tags=0,pos=0}", "in `on`: a bool is 0, 1, false or true"),
        ("{on=1,tags=0,pos=0}", "in `tags[0]`: `0` is not a struct in braces"),
        ("{on=1,tags={tag=0},pos=(1,2)}", "in `pos`: it takes 3 values, not 2"),
        ("{on=1,tags={},pos=0},{}", "in `[0].tags[0]`: no value is given for `tag`"),
        ("{pos=(1}", "the brackets in `{pos=(1}` are not in pairs"),
    ] {
        assert_eq!(layout().parse(text).unwrap_err().english(), error);
    }
}

#[test]
fn a_comparison_ignores_padding_and_names_the_field() {
    let same = "{on=1,tags={tag=0},pos=(1,2,3)}";
    let expected = layout().parse(&format!("{same},{same}")).unwrap();
    let other = "{on=1,tags=[{tag=0},{tag=4}],pos=(1.000001,5,3)}";
    let mut got = layout().parse(&format!("{same},{other}")).unwrap();
    got[5] = 9;
    got[31] = 9;
    let found = Tolerance::default().compare_structs(&layout(), &got, &expected).first;
    let found: Vec<_> = found.iter().map(|it| (it.place(), it.component, &*it.got)).collect();
    assert_eq!(
        found,
        [("[1].tags[1].tag".into(), Some(2), "4"), ("[1].pos.y".into(), Some(20), "5.0")]
    );
    assert_eq!(crate::compare_struct_bits(&layout(), &got, &expected).count, 3);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn printed_structs_read_back_and_damaged_text_never_panics(
        seed: u64,
        position in 0..50usize,
        damage in "[]\\[{}(),=é ]{0,2}",
    ) {
        let bytes = crate::random_structs(&layout(), 1, Rng::with_seed(seed)).unwrap();
        let mut text = layout().contents(&bytes).to_string();
        prop_assert_eq!(layout().parse(&text).unwrap(), bytes);
        text.replace_range(position..=position, &damage);
        prop_assert!(layout().parse(&text).ok().is_none_or(|bytes| bytes.len() % 32 == 0));
    }
}
