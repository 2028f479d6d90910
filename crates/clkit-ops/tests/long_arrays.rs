//! Operations on more than 2^32 elements.

use clkit::Buffer;
use clkit_ops::half::f16;
use clkit_ops::{
    Batch, Bins, Input, Lanes, Matrix, Vector, argmax, argmax_to_host, compact_and_count,
    gemm_batched, gemv, histogram, inclusive_scan, map, sort, sum, sum_to_host, transpose,
};

const EACH: usize = (1 << 24) + (1 << 17);
const LEN: usize = 256 * EACH;
/// The last row of such a matrix starts after element 2^32, and so does that of its transpose.
const ROWS: usize = 65_800;
const COLUMNS: usize = 65_536;

#[test]
#[ignore = "it needs a device with 16 GB of memory"]
fn indices_and_counts_pass_32_bits() {
    clkit_testing::on_each_driver(|context| {
        let queue = context.queue()?;
        let two_at = |buffer: &Buffer<u8>, index| queue.read(&buffer.slice(index..index + 2)?);

        // The sums wrap, so each byte occurs equally often.
        let (one, bytes) = (context.buffer_from(&[1u8])?, context.buffer::<u8>(LEN)?);
        inclusive_scan(&queue, Vector::new(&one, LEN).stride(0), &bytes)?;
        assert_eq!(two_at(&bytes, LEN - 2)?, [255, 0]);

        let counts = context.buffer(256)?;
        histogram(&queue, &bytes, Bins::Edges(&[0.0, 255.0]), Vector::new(&counts, 1))?;
        assert_eq!(queue.read(&counts)?[0], LEN as u64);

        let kept = context.buffer(LEN)?;
        assert_eq!(compact_and_count(&queue, &bytes, &bytes, &kept)?, LEN - EACH);
        assert_eq!(two_at(&kept, LEN - EACH - 1)?, [255, 0]);
        drop(kept);

        sort(&queue, &bytes)?;
        for byte in 1..=255 {
            assert_eq!(two_at(&bytes, usize::from(byte) * EACH - 1)?, [byte - 1, byte]);
        }
        histogram(&queue, &bytes, Bins::Indices, &counts)?;
        assert_eq!(queue.read(&counts)?, [EACH as u64; 256]);
        Ok(())
    });
}

#[test]
#[ignore = "it needs a device with 16 GB of memory"]
fn maps_and_reductions_pass_32_bits() {
    clkit_testing::on_each_driver(|context| {
        let (queue, bytes) = (context.queue()?, context.buffer::<u8>(LEN)?);
        queue.write(&mut bytes.slice(LEN - 1..)?, &[5])?;
        map(&queue, "x + 2", &[Input::vector("x", &bytes)], &bytes)?;
        assert_eq!(sum_to_host(&queue, &bytes)?, 2 * LEN as u64 + 5);
        assert_eq!(argmax_to_host(&queue, &bytes)?, LEN as u64 - 1);

        // The last lane ends after element 2^32. With the second shape, it is also that long.
        for shape in [[256, EACH], [1, LEN]] {
            for (shape, axis) in [(shape, 1), ([shape[1], shape[0]], 0)] {
                let (len, count) = (shape[axis] as u64, shape[1 - axis]);
                let results = context.buffer_from(&vec![u64::MAX; count])?;
                let with_last = |others, last| [vec![others; count - 1], vec![last]].concat();
                sum(&queue, Lanes::along(&bytes, &shape, axis), &results)?;
                assert_eq!(queue.read(&results)?, with_last(2 * len, 2 * len + 5), "{shape:?}");
                argmax(&queue, Lanes::along(&bytes, &shape, axis), &results)?;
                assert_eq!(queue.read(&results)?, with_last(0, len - 1), "{shape:?}");
            }
        }
        Ok(())
    });
}

#[test]
#[ignore = "it needs a device with 16 GB of memory"]
fn gemv_passes_32_bits() {
    clkit_testing::on_each_driver(|context| {
        let (queue, elements) = (context.queue()?, context.buffer::<f16>(ROWS * COLUMNS)?);
        queue.write(&mut elements.slice(ROWS * COLUMNS - 1..)?, &[f16::PI])?;
        let ones = context.buffer_from(&vec![f16::ONE; ROWS])?;
        let aligned = Matrix::row_major(&elements, ROWS, COLUMNS);
        let unaligned = aligned.submatrix(0..ROWS, 1..COLUMNS);
        let one_row = Matrix::row_major(&elements, 1, ROWS * COLUMNS);
        for a in [aligned, aligned.transposed(), unaligned, unaligned.transposed(), one_row] {
            let x = Vector::new(&ones, a.columns()).stride((a.rows() > 1).into());
            let y = context.buffer_from(&vec![f32::NAN; a.rows()])?;
            gemv(&queue, 1.0, a, x, 0.0, &y)?;
            let mut right = vec![0.0; a.rows()];
            right[a.rows() - 1] = f16::PI.to_f32();
            assert!(queue.read(&y)? == right, "{a:?}");
        }
        Ok(())
    });
}

#[test]
#[ignore = "it needs a device with 16 GB of memory"]
fn transpose_passes_32_bits() {
    clkit_testing::on_each_driver(|context| {
        let queue = context.queue()?;
        let (a, b) = (context.buffer::<u8>(LEN)?, context.buffer(ROWS * COLUMNS)?);
        let corners = [(0, COLUMNS - 1, 1), (ROWS - 1, 0, 2), (ROWS - 1, COLUMNS - 1, 4)];
        for (row, column, value) in corners {
            let index = row * COLUMNS + column;
            queue.write(&mut a.slice(index..=index)?, &[value])?;
        }
        // The second layout makes it a plain copy.
        for to in [Matrix::row_major(&b, COLUMNS, ROWS), Matrix::column_major(&b, COLUMNS, ROWS)] {
            queue.fill(&mut b.slice(..)?, 9)?;
            transpose(&queue, Matrix::row_major(&a, ROWS, COLUMNS), to)?;
            assert_eq!(sum_to_host(&queue, &b)?, 7);
            for (row, column, value) in corners {
                let index = to.submatrix(column..COLUMNS, row..ROWS).start();
                assert_eq!(queue.read(&b.slice(index..=index)?)?, [value]);
            }
        }
        Ok(())
    });
}

#[test]
#[ignore = "it needs a device with 16 GB of memory"]
fn batches_pass_32_bits() {
    // Each matrix of 8 x 8 is followed by its square.
    const STRIDE: usize = 1024;
    const COUNT: usize = LEN / STRIDE;
    clkit_testing::on_each_driver(|context| {
        let (queue, mut all) = (context.queue()?, context.buffer::<f16>(LEN)?);
        let [one, two, eight, last] = [1.0, 2.0, 8.0, 32.0].map(f16::from_f32);
        queue.fill(&mut all, one)?;
        queue.write(&mut all.slice(LEN - STRIDE..LEN - STRIDE + 64)?, &[two; 64])?;
        let (a, mut same) = (Matrix::row_major(&all, 8, 8), all.slice(..)?);
        let a = Batch::new(a, COUNT).stride(STRIDE);
        let c = Batch::new(Matrix::row_major(&mut same, 8, 8).offset(64), COUNT).stride(STRIDE);
        gemm_batched(&queue, 1.0, a, a, 0.0, c)?;

        assert_eq!(queue.read(&all.slice(LEN - STRIDE + 64..LEN - STRIDE + 128)?)?, [last; 64]);
        let counts =
            [(one, LEN - 64 * COUNT - 64), (two, 64), (eight, 64 * COUNT - 64), (last, 64)];
        let bits = counts.map(|(value, count)| u64::from(value.to_bits()) * count as u64);
        assert_eq!(sum_to_host(&queue, &all.cast::<u16>()?)?, bits.iter().sum::<u64>());
        Ok(())
    });
}

#[test]
#[ignore = "it needs a device with 16 GB of memory"]
fn fills_and_zeroing_pass_32_bits() {
    clkit_testing::on_each_driver(|context| {
        // An odd size is zeroed byte by byte. The second buffer may get the memory of the first.
        for _ in 0..2 {
            let (queue, mut bytes) = (context.queue()?, context.buffer::<u8>(LEN + 1)?);
            assert_eq!(sum_to_host(&queue, &bytes)?, 0);
            queue.fill(&mut bytes, 1)?;
            for start in [(1 << 31) - 9, 3 << 30, LEN - 9] {
                queue.fill(&mut bytes.slice(start..start + 8)?, 2)?;
                assert_eq!(queue.read(&bytes.slice(start + 7..start + 9)?)?, [2, 1]);
            }
            assert_eq!(sum_to_host(&queue, &bytes)?, LEN as u64 + 1 + 3 * 8);
        }
        Ok(())
    });
}
