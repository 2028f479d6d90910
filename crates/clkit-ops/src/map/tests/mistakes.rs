//! Expressions that are refused, and what reaches the driver from those that are not.

use clkit::{Context, ErrorKind, Queue, Result, Scalar};
use clkit_testing::{assert_mentions, device_of, drivers};

use crate::map::expression::translate;
use crate::runtime::operands::Call;
use crate::{Input, map};

fn any_queue() -> Result<Queue> {
    Context::new(&device_of(&drivers()[0]))?.queue()
}

#[test]
fn an_error_points_at_the_mistake() -> Result<()> {
    let queue = any_queue()?;
    let (x, n) = (queue.context().buffer_from(&[1.0f32])?, Input::scalar("n", 1i32));
    let inputs = [Input::vector("x", &x), n, Input::scalar("u", 1u64)];
    let refusal = |text: &str| map(&queue, text, &inputs, &x).unwrap_err();
    assert_eq!(
        refusal("2 * x +\nbias").message(),
        "no input is called `bias`, at character 9 of the expression:\n    2 * x + bias\n            ^^^^"
    );
    for (text, character, reason) in [
        ("", 1, "expected a value, but found the end"),
        ("x[1]", 2, "`[` is not allowed"),
        ("*x", 1, "expected a value, but found `*`"),
        ("&x", 1, "expected a value"),
        ("(global float *)n", 2, "no input is called `global`"),
        ("(float *)n", 8, "expected `)`"),
        ("vload4(1, x)", 1, "`vload4` is not a function"),
        ("get_global_id(0)", 1, "is not a function"),
        ("x = 1", 3, "compare with `==`"),
        ("x; }", 2, "`;` is not allowed"),
        ("x, n", 2, "expected an operator"),
        ("x\n#include", 3, "`#` is not allowed"),
        ("x /* */", 4, "expected a value"),
        ("x.s0", 2, "`.` is not allowed"),
        ("n++", 2, "cannot change its inputs"),
        ("x × 2", 3, "`×` is not allowed"),
        ("x ** 2", 3, "pow(x, y)"),
        ("x ^ 2", 3, "`^` needs integers"),
        ("2x", 1, "`2x` is not a valid number"),
        ("010", 1, "not a valid number"),
        ("18446744073709551616", 1, "not a valid number"),
        ("1e39", 1, "too large for a `float`"),
        ("float(n)", 1, "`(float)x`"),
        ("(x + 1", 7, "expected `)`"),
        ("x ? 1", 6, "expected `:`"),
        ("min(x)", 1, "`min` takes 2 arguments, but it got 1"),
        ("0 < x < 1", 7, "a < b && b < c"),
        ("n == 0 < x + 1 <= 2", 16, "a < b && b < c"),
        ("n << 32", 3, "`int` has 32 bits"),
        ("u + n", 3, "both a `ulong` and a signed integer"),
        (&"(".repeat(1000), 66, "more than 64 deep"),
        (&"x+".repeat(5000), 2001, "more than 2000"),
    ] {
        let error = refusal(text);
        assert_eq!(error.kind(), ErrorKind::Usage, "{error}");
        assert_mentions(error, &[reason, &format!("at character {character} ")]);
    }
    for name in ["", "a b", " a", "1a", "int", "a[0]"] {
        let error = map(&queue, "1", &[Input::scalar(name, 1)], &x).unwrap_err();
        assert_mentions(error, &["cannot name an input"]);
    }
    assert_mentions(map(&queue, "n", &[n, n], &x).unwrap_err(), &["two inputs are called `n`"]);
    assert_eq!(queue.read(&x)?, [1.0]);
    Ok(())
}

#[test]
fn random_text_gives_an_error_or_code_that_only_computes() -> Result<()> {
    let queue = any_queue()?;
    let inputs = [("xx", Scalar::Float), ("nn", Scalar::Char), ("uu", Scalar::ULong)];
    let pieces: Vec<_> =
        "xx nn uu xx nn 0 7 1e 0x .5 18446744073709551615 ( ) ( ) (int) min( exp( \
        , ? : + - * / % << >> < == & | ! ~ [ ] { ; # \" \\ é \0"
            .split(' ')
            .chain([" "])
            .collect();
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..30_000 {
        let text: String =
            (0..random.usize(1..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        if let Ok(translation) = translate(Call::new("map", &queue), &text, &inputs, Scalar::Int, 4)
        {
            accepted += 1;
            let forbidden =
                ["xx", "nn", "uu", "[", "{", "}", "#", "\"", "\\", "(*", "(&", "= *", "= &"];
            assert!(!forbidden.iter().any(|it| translation.body.contains(it)), "{text}");
        }
    }
    assert!(accepted > 1000, "only {accepted} expressions were valid");
    Ok(())
}
