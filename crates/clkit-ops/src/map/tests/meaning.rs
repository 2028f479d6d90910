//! What expressions compute, compared with Rust's arithmetic.

use std::fmt::Debug;

use clkit::{Queue, Result};

use crate::testing::{assert_same, has_f64, has_many_types, on_each_queue};
use crate::{Input, Number, map};

/// An expression of `a` and `b`, and the same in Rust.
type Case<T, R> = (&'static str, fn(T, T) -> R);
/// An expression, its results, and the expected ones.
type Computed<R> = (&'static str, Vec<R>, Vec<R>);

/// Computes each case for each pair of `values`. One kernel has all cases, because builds are slow.
fn compute<T: Number, R: Number>(
    queue: &Queue,
    values: &[T],
    cases: &[Case<T, R>],
) -> Result<Vec<Computed<R>>> {
    let context = queue.context();
    let pairs = values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b)));
    let (a, b): (Vec<_>, Vec<_>) = pairs.clone().unzip();
    let [a, b] = [a, b].map(|it| context.buffer_from(&it).unwrap());
    let (output, type_name) = (context.buffer::<R>(a.len())?, R::SCALAR);
    let choices = cases
        .iter()
        .enumerate()
        .map(|(index, case)| format!("case == {index} ? ({type_name})({}) : ", case.0));
    let expression = choices.collect::<String>() + "0";
    let run = |(index, &(text, reference)): (usize, &Case<T, R>)| {
        let inputs =
            [Input::vector("a", &a), Input::vector("b", &b), Input::scalar("case", index as i32)];
        map(queue, &expression, &inputs, &output)?;
        Ok((text, queue.read(&output)?, pairs.clone().map(|(a, b)| reference(a, b)).collect()))
    };
    cases.iter().enumerate().map(run).collect()
}

fn check<T: Number, R: Number + PartialOrd + Debug>(
    queue: &Queue,
    values: &[T],
    cases: &[Case<T, R>],
) -> Result<()> {
    for (text, found, expected) in compute(queue, values, cases)? {
        assert_same(&found, &expected, &format!("`{text}` of {}", T::SCALAR));
    }
    Ok(())
}

macro_rules! check_integers {
    ($queue:expr, $type:ty) => {{
        type T = $type;
        let values = [0, 1, 2, 7, 31, 32, 64, 1000, !0, !6, T::MIN, T::MAX];
        check::<T, T>(
            $queue,
            &values,
            &[
                ("a / b", |a, b| if b == 0 { 0 } else { a.wrapping_div(b) }),
                ("a % b", |a, b| if b == 0 { 0 } else { a.wrapping_rem(b) }),
                ("a << b", |a, b| if (0..T::BITS as T).contains(&b) { a << b } else { 0 }),
                ("a >> b", |a, b| match (0..T::BITS as T).contains(&b) {
                    true => a >> b,
                    false => a >> (T::BITS - 1) >> 1,
                }),
                ("a + 1 > a", |a, _| (a != T::MAX).into()),
                ("-a - b * 3 + 0x1e+1", |a, b| {
                    a.wrapping_neg().wrapping_sub(b.wrapping_mul(3)).wrapping_add(31)
                }),
                ("a | b ^ ~a & 12", |a, b| a | (b ^ (!a & 12))),
                ("a && !b || a == 7", |a, b| (a != 0 && b == 0 || a == 7).into()),
                ("a <= b ? 1 : a >= 32 ? 2 : 3", |a, b| match (a <= b, a >= 32) {
                    (true, _) => 1,
                    (_, true) => 2,
                    _ => 3,
                }),
                ("abs(a)", |a, _| a.abs_diff(0) as T),
                ("clamp(a, 2, 40) + min(a, b)", |a, b| a.clamp(2, 40).wrapping_add(a.min(b))),
            ],
        )
    }};
}

#[test]
fn integer_arithmetic_is_defined_for_all_values() {
    on_each_queue(|queue, _| {
        check_integers!(queue, i32)?;
        if has_many_types(queue) {
            check_integers!(queue, u32)?;
            check_integers!(queue, i64)?;
            check_integers!(queue, u64)?;
        }
        Ok(())
    });
}

macro_rules! check_casts {
    ($queue:expr, $type:ty) => {{
        type T = $type;
        let powers = [7, 8, 31, 32, 63, 64].map(|power| (2.0 as T).powi(power));
        let others = [0.0, 0.9, -0.9, -1.5, 300.7, -2.2e9, -1e30, T::INFINITY, T::NAN];
        check::<T, i64>(
            $queue,
            &[&powers[..], &others].concat(),
            &[
                ("a", |a, _| a as i64),
                ("(ulong)a", |a, _| a as u64 as i64),
                ("(int)a + (uint)b", |a, b| i64::from(a as i32) + i64::from(b as u32)),
                ("(int)a < (uint)b", |a, b| (i64::from(a as i32) < i64::from(b as u32)).into()),
                ("(char)a * (uchar)b", |a, b| i64::from(a as i8) * i64::from(b as u8)),
                ("(short)(uint)a", |a, _| (a as u32 as i16).into()),
                ("(uint)a * 2654435761", |a, _| (a as u32).wrapping_mul(2654435761).into()),
                ("-9223372036854775808", |_, _| i64::MIN),
                ("isnan(min(a, b)) + isnan(max(a, b))", |a, b| {
                    2 * i64::from(a.is_nan() || b.is_nan())
                }),
                ("(a != b) + 2 * !a + 4 * isinf(a) + 8 * isfinite(b)", |a, b| {
                    let bits = [a != b, a == 0.0, a.is_infinite(), b.is_finite()];
                    bits.iter().rev().fold(0, |sum, &bit| 2 * sum + i64::from(bit))
                }),
                ("a == 0.9", |a, _| (a == 0.9).into()),
            ],
        )
    }};
}

#[test]
fn casts_and_nan_follow_the_documented_rules() {
    on_each_queue(|queue, _| {
        check_casts!(queue, f32)?;
        if has_many_types(queue) && has_f64(queue) {
            check_casts!(queue, f64)?;
        }
        Ok(())
    });
}

#[test]
fn functions_of_floats_are_accurate() {
    let cases: [Case<f32, f32>; 14] = [
        ("1 / (1 + exp(-a)) + sqrt(b)", |a, b| 1.0 / (1.0 + (-a).exp()) + b.sqrt()),
        ("fma(a, M_PI, 1.5e-1f) + floor(b)", |a, b| a * std::f32::consts::PI + 0.15 + b.floor()),
        ("rsqrt(a) + cbrt(b) + sqrt(2)", |a, b| a.sqrt().recip() + b.cbrt() + 2f32.sqrt()),
        ("pow(a, b) + hypot(a, b)", |a, b| a.powf(b) + a.hypot(b)),
        ("fmod(a, b) + a % .5", |a, b| a % b + a % 0.5),
        ("fmin(a, NAN) + fmax(a, b) + fabs(copysign(a, -b))", |a, b| 2.0 * a + a.max(b)),
        ("exp2(a) + exp10(b) + expm1(a)", |a, b| a.exp2() + 10f32.powf(b) + a.exp_m1()),
        ("log(a) + log2(b) + log10(a) + log1p(b)", |a, b| {
            a.ln() + b.log2() + a.log10() + b.ln_1p()
        }),
        ("sin(a) + cos(b) + tan(a)", |a, b| a.sin() + b.cos() + a.tan()),
        ("asin(a) + acos(b) + atan(a) + atan2(a, b)", |a, b| {
            a.asin() + b.acos() + a.atan() + a.atan2(b)
        }),
        ("sinh(a) + cosh(b) + tanh(a)", |a, b| a.sinh() + b.cosh() + a.tanh()),
        ("asinh(a) + acosh(b + 1) + atanh(a)", |a, b| a.asinh() + (b + 1.0).acosh() + a.atanh()),
        ("erf(a) + erfc(a)", |_, _| 1.0),
        ("ceil(a) + trunc(a) + 2 * round(b) + 4 * rint(b)", |a, b| {
            a.ceil() + a.trunc() + 2.0 * b.round() + 4.0 * b.round_ties_even()
        }),
    ];
    on_each_queue(|queue, _| {
        let cases = if has_many_types(queue) { &cases[..] } else { &cases[..2] };
        for (text, found, expected) in compute(queue, &[0.125, 0.5, 0.7], cases)? {
            for (found, expected) in found.into_iter().zip(expected) {
                assert!((found - expected).abs() < 1e-5, "`{text}` is {found}, not {expected}");
            }
        }
        Ok(())
    });
}
