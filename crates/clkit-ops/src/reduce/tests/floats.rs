//! The error and the range of reductions of floats.

use crate::testing::{has_f64, has_many_types, is_oclgrind, on_each_queue};
use crate::{Lanes, Vector, norm, norm_to_host, sum, sum_to_host};

#[test]
fn long_sums_have_a_small_error_and_the_same_bits() {
    on_each_queue(|queue, random| {
        let (context, len) = (queue.context(), if is_oclgrind(queue) { 1 << 13 } else { 1 << 21 });
        // Terms that are nearly equal are the worst case for a running sum.
        let values: Vec<_> = (0..len).map(|_| 0.1 + random.f32() * 1e-6).collect();
        let (x, halves) = (context.buffer_from(&values)?, context.buffer::<f32>(2)?);
        let exact: f64 = values.iter().copied().map(f64::from).sum();
        let total = sum_to_host(queue, &x)?;
        sum(queue, Lanes::along(&x, &[len / 2, 2], 0), &halves)?;
        for found in [total, queue.read(&halves)?.iter().sum()] {
            let error = (f64::from(found) / exact - 1.0).abs();
            assert!(error < 8.0 * f64::from(f32::EPSILON), "the error is {error}");
        }
        assert_eq!(sum_to_host(queue, &x)?.to_bits(), total.to_bits());
        assert_eq!(sum_to_host(queue, Vector::new(&x, 0))?, 0.0);
        Ok(())
    });
}

macro_rules! check_norms {
    ($queue:expr, $type:ident) => {{
        const LEN: usize = 40;
        // Each lane has 3s and 4s at one scale, so some lanes lie on both sides of each threshold.
        let scales: Vec<$type> = ($type::MIN_EXP..$type::MAX_EXP - 5)
            .filter(|power| !is_oclgrind($queue) || power % 9 == 0)
            .map(|power| $type::from(power as i16).exp2())
            .collect();
        let lane = |scale: &$type| {
            let term =
                |at: usize| scale * [0.0, 3.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -4.0][at % 10];
            (0..LEN).map(term).collect::<Vec<_>>()
        };
        let context = $queue.context();
        let x = context.buffer_from(&scales.iter().flat_map(lane).collect::<Vec<_>>())?;
        let norms = context.buffer_from(&vec![$type::NAN; scales.len()])?;
        norm($queue, Lanes::along(&x, &[scales.len(), LEN], 1), &norms)?;
        for (found, scale) in $queue.read(&norms)?.into_iter().zip(scales) {
            assert!(
                (found / scale / 10.0 - 1.0).abs() < 4.0 * $type::EPSILON,
                "{found:e} at {scale:e}"
            );
        }

        let norm_of = |values: &[$type]| norm_to_host($queue, &context.buffer_from(values)?);
        assert_eq!(norm_of(&[])?, 0.0);
        assert_eq!(norm_of(&[1.0, $type::NEG_INFINITY])?, $type::INFINITY);
        assert!(norm_of(&[$type::INFINITY, $type::NAN, 0.0])?.is_nan());
        let huge = $type::MAX / 1024.0;
        assert!((norm_of(&vec![huge; 40_000])? / huge / 200.0 - 1.0).abs() < 8.0 * $type::EPSILON);
    }};
}

#[test]
fn norms_neither_overflow_nor_underflow() {
    on_each_queue(|queue, _| {
        check_norms!(queue, f32);
        if has_many_types(queue) && has_f64(queue) {
            check_norms!(queue, f64);
        }
        Ok(())
    });
}
