use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::{Span, TokenKind};

/// Lines and parts of lines that mean something to the preprocessor.
fn soup() -> impl Strategy<Value = String> {
    let parts = "\n#define A |\n#define F(x) |\n#define G(x, ...) |\n#if |\n#ifdef |\n#elif |\n#else\n|\n#endif\n|\
        \n#undef |\n#line 7|\n#pragma |\n#include <a.h>\n|A|A|F(|F(x)|G(|G(x, A)|x|x|(|)|)|,|#x|##| ## x|__VA_ARGS__|\
        __VA_OPT__(|_Pragma(\"a\")|__LINE__|__has_include(|defined |CHAR_BIT|1|0|-|/|<<|?|:|'|\"|'\\|\\\n|??/|\
        /*|*/|//| | | |\n|\n|\r|é";
    vec(select(Vec::from_iter(parts.split('|'))), 0..40).prop_map(|parts| parts.concat())
}

fn assert_every_place_is_in_its_line(input: &Input) {
    let places = match run(input) {
        Ok(tokens) => Vec::from_iter((0..tokens.list.len() as u32).flat_map(|start| {
            let chain = tokens.macro_chain(start).into_iter().map(|(_, place)| place);
            chain.chain([1, 5].map(|length| tokens.excerpt(Span { start, end: start + length })))
        })),
        Err(error) => Vec::from_iter(error.place.map(|it| *it)),
    };
    for place in places {
        assert!(place.text.get(place.part.clone()).is_some_and(|it| !it.is_empty()), "{place:?}");
    }
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(17),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_directives_give_tokens_or_an_error(text in soup(), header in soup()) {
        let headers = [("a.h".into(), header)];
        assert_every_place_is_in_its_line(&Input { headers: &headers, ..input(&text, "") });
    }

    #[test]
    fn any_text_and_options_give_tokens_or_an_error(text in any::<String>(), options in "(-[DUI]|[ =\"\\\\(a,)é]){0,9}") {
        assert_every_place_is_in_its_line(&input(&text, &options));
    }

    #[test]
    fn a_continued_line_changes_no_token(text in "[a1e.+<=/*\" \n]{0,30}", at in 0..=30_usize) {
        let (before, after) = text.split_at(at.min(text.len()));
        let continued = format!("{before}\\\n{after}\n");
        prop_assert_eq!(shown(run(&input(&continued, ""))), shown(run(&input(&text, ""))));
    }

    #[test]
    fn a_token_outside_macros_is_shown_as_it_is_spelled(text in "[aé1e.+<=/*\"' \n]{0,30}") {
        let tokens = run(&input(&text, "")).unwrap();
        for (index, token) in (0..).zip(&tokens.list) {
            let place = tokens.excerpt(Span::at(index));
            prop_assert_ne!(token.kind, TokenKind::Directive);
            prop_assert_eq!(&place.text[place.part], &*token.text);
            prop_assert_eq!(text.lines().nth(place.line - 1), Some(&*place.text));
        }
    }
}
