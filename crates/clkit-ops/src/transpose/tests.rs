//! Compares `transpose` with the host, on both sets of kernels.

use clkit::{Context, ErrorKind, Pod, Queue, Result};
use clkit_testing::*;
use fastrand::Rng;

use crate::testing::{Layout, has_many_types, is_oclgrind, is_thorough, noise, on_each_path};
use crate::{Matrix, transpose};

/// Checks square, thin and empty shapes in every pair of layouts, and that no gap is written.
fn check<T: Pod + PartialEq>(queue: &Queue) -> Result<()> {
    let mut random = Rng::with_seed(size_of::<T>() as u64);
    let long = if is_oclgrind(queue) { 70 } else { 300 };
    let mut shapes = vec![(long, 67), (3, 9 * long), (9 * long, 2), (1, 1), (0, 5), (64, 64)];
    if !is_oclgrind(queue) {
        shapes.extend((0..8).map(|_| (random.usize(1..long), random.usize(1..long))));
    }
    for (rows, columns) in shapes {
        for layouts in [[true, true], [true, false], [false, true], [false, false]] {
            let [from, to] =
                layouts.map(|is_row_major| Layout { is_row_major, is_aligned: random.bool() });
            let ((a, a_len), (b, b_len)) = (from.matrix(rows, columns), to.matrix(columns, rows));
            let (source, mut expected) =
                (noise::<T>(a_len, &mut random), noise(b_len, &mut random));
            let context = queue.context();
            let (on_a, mut on_b) = (context.buffer_from(&source)?, context.buffer_from(&expected)?);
            transpose(queue, a.within(&on_a), b.within(&mut on_b))?;
            a.elements().for_each(|(i, j)| expected[b.index(j, i)] = source[a.index(i, j)]);
            assert!(queue.read(&on_b)? == expected, "{} bytes, {a:?} {b:?}", size_of::<T>());
        }
    }
    Ok(())
}

#[test]
fn every_size_of_element_is_moved() {
    on_each_path(|queue| {
        check::<u32>(queue)?;
        if has_many_types(queue) {
            check::<u8>(queue)?;
            check::<[u32; 4]>(queue)?;
        }
        if is_thorough() {
            check::<u16>(queue)?;
            check::<u64>(queue)?;
        }
        Ok(())
    });
}

#[test]
fn blocks_of_one_buffer_must_not_share_elements_on_pocl() -> Result<()> {
    let context = Context::new(&device_of(POCL))?;
    let (queue, all) = (context.queue()?, context.buffer_from(&[1, 2, 0, 0, 3, 4, 0, 0])?);
    let a = Matrix::row_major(&all, 2, 2).leading_dimension(4);
    let error = transpose(&queue, a, a.offset(1)).unwrap_err();
    assert_mentions(error, &["`b` shares elements with `a`"]);
    let error = transpose(&queue, a, Matrix::row_major(&all, 1, 4)).unwrap_err();
    assert_mentions(error, &["`a` is 2 x 2, and `b` is 1 x 4"]);
    transpose(&queue, a, a.offset(2))?;
    assert_eq!(queue.read(&all)?, [1, 2, 1, 3, 3, 4, 2, 4]);

    let (a, mut b) = (context.buffer::<[u8; 3]>(1)?, context.buffer(1)?);
    let error = transpose(&queue, Matrix::row_major(&a, 1, 1), Matrix::row_major(&mut b, 1, 1));
    assert_eq!(error.unwrap_err().kind(), ErrorKind::Unsupported);
    Ok(())
}
