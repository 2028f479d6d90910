//! What holds for any text.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;

/// A program that uses most of the grammar. Its tokens have blanks between them.
const SAMPLE: &str = r#"typedef struct S { int a , b [ 2 ] ; union { float4 v ; char c ; } ; } T ;
    enum E { A = 1 << 2 , B } ; constant T t [ ] = { { 1 , { 2 } } , [ B ] . b [ 1 ] = 'c' } ;
    static int __attribute__ ( ( overloadable , aligned ( 4 ) ) ) g ( const global T * , ... ) ;
    kernel void k ( global T * p , int n ) { local int l [ sizeof ( T ) / A ] ; vendor_t u ;
        for ( int i = 0 ; i < n ; i ++ ) if ( ! i ) continue ; else l [ i ] += g ( p ) ;
        switch ( n ) { case 0x1u : break ; default : goto end ; }
        do p -> v . xy = ( float2 ) ( 1.5f , - n ) ; while ( n ? ( T ) { 0 } . a : * l , 0 ) ; }
    void h ( ) { __typeof__ ( t ) * q = & t ; end : asm ( "x" : "=r" ( q ) ) ; return ; }"#;

/// Checks that `children` are in `parent`, in order.
fn check_nesting(parent: Span, children: impl IntoIterator<Item = Span>) {
    let mut ends = vec![parent.start];
    ends.extend(children.into_iter().flat_map(|child| [child.start, child.end]));
    ends.push(parent.end);
    assert!(ends.is_sorted(), "{ends:?}");
}

fn check_expression(unit: &Unit, root: &Expr) {
    for expression in root.descendants() {
        check_nesting(expression.span, expression.children().map(|it| it.span));
        let tokens = &unit.tokens.list[expression.span.range()];
        let count = |text| tokens.iter().filter(|it| &*it.text == text).count();
        assert_eq!(count("("), count(")"));
        assert!(!tokens[0].text.starts_with('#') && !tokens.last().unwrap().text.starts_with('#'));
        assert!(!unit.describe(&expression.ty).is_empty());
        if unit.constant(expression).is_some() {
            assert_eq!(expression.ty.target(), None);
        }
    }
}

fn check_spans(unit: &Unit) {
    let covered = unit.items.iter().flat_map(|(_, span)| span.range());
    assert!(covered.eq(0..unit.tokens.list.len()));
    for body in unit.functions.iter().filter_map(|it| it.body.as_ref()?.as_ref().ok()) {
        for statement in body.descendants() {
            let mut parts = Vec::from_iter(statement.children().iter().map(|it| it.span));
            check_nesting(statement.span, parts.clone());
            parts.extend(statement.expressions().iter().map(|it| it.span));
            parts.sort();
            check_nesting(statement.span, parts);
            statement.expressions().into_iter().for_each(|it| check_expression(unit, it));
        }
    }
}

fn words() -> Vec<&'static str> {
    SAMPLE.split_whitespace().collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn directives_may_stand_anywhere(places in prop::collection::vec(any::<Index>(), 0..40)) {
        let mut words = words();
        for place in places {
            words.insert(place.index(words.len() + 1), "\n#pragma unroll\n");
        }
        let unit = read(&words.join(" "));
        prop_assert!(unit.functions.iter().flat_map(|it| &it.body).all(Result::is_ok));
        check_spans(&unit);
    }

    #[test]
    fn a_damaged_program_gives_an_error_or_a_sound_tree(
        edits in prop::collection::vec((any::<Index>(), 0..3_usize, select(words())), 1..4),
    ) {
        let mut words = words();
        for (place, removed, word) in edits {
            let start = place.index(words.len() - removed);
            words.splice(start..start + removed, [word]);
        }
        if let Ok(unit) = try_read(&words.join(" ")) {
            check_spans(&unit);
        }
    }

    #[test]
    fn token_soup_gives_an_error_or_a_sound_tree(soup in prop::collection::vec(select(words()), 0..12)) {
        let soup = soup.join(" ");
        for source in [format!("void f(int n, int *p) {{ {soup} ; }}"), soup] {
            if let Ok(unit) = try_read(&source) {
                check_spans(&unit);
            }
        }
    }
}
