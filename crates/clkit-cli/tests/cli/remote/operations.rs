//! Each operation on each server, against the host.

use clkit::{Buffer, Context, Queue, Result};
use clkit_ops::{self as ops, Activation, Batch, Bins, Gemm, Input, Lanes, Matrix};

use super::network::SERVERS;
use super::{Network, context_on};

const ROWS: usize = 67;
const COLUMNS: usize = 301;
const LEN: usize = ROWS * COLUMNS;

/// Runs `test` with small whole numbers, whose sums are exact, on the host and on each server.
fn on_each_server(name: &str, test: impl Fn(&Queue, &[f32], &Buffer<f32>) -> Result<()>) {
    Network::run(&format!("operations::{name}"), |_| {
        let values: Vec<_> = (0..LEN).map(|i| (i * i / 7 % 23) as f32 - 9.0).collect();
        SERVERS.into_iter().map(context_on).try_for_each(|context| {
            test(&context.queue()?, &values, &context.buffer_from(&values)?)
        })
    });
}

fn poisoned(context: &Context, len: usize) -> Result<Buffer<f32>> {
    context.buffer_from(&vec![f32::NAN; len])
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The matrix with these rows, times its own transpose.
fn gram(matrix: &[f32], columns: usize) -> Vec<f32> {
    let rows = || matrix.chunks(columns);
    rows().flat_map(|a| rows().map(move |b| dot(a, b))).collect()
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn matrices() {
    on_each_server("matrices", |queue, values, x| {
        let (context, a) = (queue.context(), Matrix::row_major(x, ROWS, COLUMNS));
        let mut c = poisoned(context, ROWS * ROWS)?;
        ops::gemm(queue, 1.0, a, a.transposed(), 0.0, Matrix::row_major(&mut c, ROWS, ROWS))?;
        assert_eq!(queue.read(&c)?, gram(values, COLUMNS));

        let bias = x.slice(..ROWS)?;
        let layer = Gemm::new().fused().bias_per_column(&bias).activation(Activation::Relu);
        layer.run(queue, 1.0, a, a.transposed(), 0.0, Matrix::row_major(&mut c, ROWS, ROWS))?;
        let sums = gram(values, COLUMNS).into_iter().zip(values[..ROWS].iter().cycle());
        assert_eq!(queue.read(&c)?, Vec::from_iter(sums.map(|(sum, bias)| (sum + bias).max(0.0))));

        let (small, mut c) = (Matrix::row_major(x, 4, 6), poisoned(context, 5 * 16)?);
        let (left, right) = (Batch::new(small, 5), Batch::new(small.transposed(), 5));
        let products = Batch::new(Matrix::row_major(&mut c, 4, 4), 5);
        ops::gemm_batched(queue, 1.0, left, right, 0.0, products)?;
        let expected = values.chunks(24).take(5).flat_map(|matrix| gram(matrix, 6));
        assert_eq!(queue.read(&c)?, Vec::from_iter(expected));

        let mut y = poisoned(context, ROWS)?;
        ops::gemv(queue, 1.0, a, &x.slice(..COLUMNS)?, 0.0, &mut y)?;
        let expected = values.chunks(COLUMNS).map(|row| dot(row, values));
        assert_eq!(queue.read(&y)?, Vec::from_iter(expected));

        let mut turned = poisoned(context, LEN)?;
        ops::transpose(queue, a, Matrix::row_major(&mut turned, COLUMNS, ROWS))?;
        let expected = (0..LEN).map(|i| values[i % ROWS * COLUMNS + i / ROWS]);
        assert_eq!(queue.read(&turned)?, Vec::from_iter(expected));
        Ok(())
    });
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn maps_and_reductions() {
    on_each_server("maps_and_reductions", |queue, values, x| {
        let mut y = poisoned(queue.context(), LEN)?;
        ops::add(queue, x, x, &mut y)?;
        ops::map(queue, "x * y + 1", &[Input::vector("x", x), Input::vector("y", &y)], &y)?;
        assert_eq!(queue.read(&y)?, Vec::from_iter(values.iter().map(|x| 2.0 * x * x + 1.0)));

        let first = |value| values.iter().position(|&it| it == value).unwrap() as u64;
        let greatest = values.iter().copied().fold(f32::MIN, f32::max);
        assert_eq!(ops::sum_to_host(queue, x)?, values.iter().sum::<f32>());
        assert_eq!(ops::dot_to_host(queue, x, x)?, dot(values, values));
        assert!((ops::norm_to_host(queue, x)? / dot(values, values).sqrt() - 1.0).abs() < 1e-6);
        assert_eq!(ops::min_to_host(queue, x)?, -9.0);
        assert_eq!(ops::max_to_host(queue, x)?, greatest);
        assert_eq!(ops::argmin_to_host(queue, x)?, first(-9.0));
        assert_eq!(ops::argmax_to_host(queue, x)?, first(greatest));

        let sums = poisoned(queue.context(), COLUMNS)?;
        ops::sum(queue, Lanes::columns(Matrix::row_major(x, ROWS, COLUMNS)), &sums)?;
        let column = |j| values[j..].iter().step_by(COLUMNS).sum::<f32>();
        assert_eq!(queue.read(&sums)?, Vec::from_iter((0..COLUMNS).map(column)));
        Ok(())
    });
}

#[test]
#[ignore = "needs scripts/test-remote"]
fn scans_and_sorts() {
    on_each_server("scans_and_sorts", |queue, values, x| {
        let context = queue.context();
        let mut y = poisoned(context, LEN)?;
        let sums = values.iter().scan(0.0, |sum, x| Some(std::mem::replace(sum, *sum + x)));
        let sums = Vec::from_iter(sums.chain([values.iter().sum()]));
        ops::exclusive_scan(queue, x, &mut y)?;
        assert_eq!(queue.read(&y)?, sums[..LEN]);
        ops::inclusive_scan(queue, x, &mut y)?;
        assert_eq!(queue.read(&y)?, sums[1..]);

        let positive = Vec::from_iter(values.iter().copied().filter(|&x| x > 0.0));
        let mask =
            context.buffer_from(&Vec::from_iter(values.iter().map(|&x| u8::from(x > 0.0))))?;
        assert_eq!(ops::compact_and_count(queue, x, &mask, &mut y)?, positive.len());
        assert_eq!(queue.read(&y)?[..positive.len()], positive);

        let mut counts = context.buffer_from(&[u64::MAX; 2])?;
        ops::histogram(queue, x, Bins::Even { low: -19.5, high: 20.5 }, &mut counts)?;
        assert_eq!(
            queue.read(&counts)?,
            [LEN - positive.len(), positive.len()].map(|it| it as u64)
        );

        let mut order = Vec::from_iter(0..LEN as u32);
        order.sort_by(|&a, &b| values[a as usize].total_cmp(&values[b as usize]));
        let mut indices = context.buffer_from(&vec![u32::MAX; LEN])?;
        ops::argsort(queue, x, &mut indices)?;
        assert_eq!(queue.read(&indices)?, order);
        queue.copy(x, &mut y)?;
        ops::sort(queue, &mut y)?;
        assert_eq!(queue.read(&y)?, Vec::from_iter(order.iter().map(|&i| values[i as usize])));
        queue.copy(x, &mut y)?;
        queue.write(&mut indices, &Vec::from_iter(0..LEN as u32))?;
        ops::sort_pairs(queue, &mut y, &mut indices)?;
        assert_eq!(queue.read(&indices)?, order);
        Ok(())
    });
}
