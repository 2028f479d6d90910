//! Maps over vectors and matrices in every layout.

use std::cell::Cell;
use std::ops::Deref;

use clkit::{Access, Buffer, Code, Result};
use clkit_testing::{assert_mentions, on_each_driver};

use crate::testing::{Placed, any_queue, assert_same, is_oclgrind, on_each_queue};
use crate::{Input, Matrix, Vector, map, map_matrix};

#[test]
fn vectors_of_mixed_types_are_mapped_in_place() {
    on_each_queue(|queue, random| {
        let (context, longest) = (queue.context(), if is_oclgrind(queue) { 1100 } else { 70_001 });
        for len in [0, 1, 3, 4, 17, random.usize(20..999), longest] {
            let margin = random.usize(0..4) * 4;
            for [x_at, y_at] in [[(margin, 1), (8, 1)], [(margin + 1, -1), (3, 2)]] {
                let x: Vec<_> = (0..len).map(|_| random.u8(..)).collect();
                let y: Vec<_> = (0..len).map(|_| f32::from(random.i16(..))).collect();
                let expected: Vec<_> =
                    x.iter().zip(&y).map(|(&x, y)| 0.5 * f32::from(x) + y - 7.0).collect();
                let (x, y) =
                    (Placed::holding(context, &x, x_at)?, Placed::holding(context, &y, y_at)?);
                let on_device = context.buffer_from(&[0i16, 7])?;
                let inputs = [
                    Input::vector("x", x.vector()),
                    Input::scalar("a", 0.5f32),
                    Input::vector("y", y.vector()),
                    match len % 2 {
                        0 => Input::device_scalar("b", Vector::new(&on_device, 1).offset(1)),
                        _ => Input::vector("b", Vector::new(&on_device, len).offset(1).stride(0)),
                    },
                ];
                map(queue, "a * x + y - b", &inputs, y.vector())?;
                assert_same(&y.read(queue)?, &expected, &format!("{len} at {x_at:?}, {y_at:?}"));
            }
        }
        Ok(())
    });
}

#[test]
fn rows_and_columns_are_repeated_over_any_layout() {
    on_each_queue(|queue, random| {
        let context = queue.context();
        let seven = context.buffer_from(&[7])?;
        for case in 0..12 {
            let [rows, columns] = match case {
                0 => [0, 5],
                1 => [5, 0],
                2 => [1, 9],
                3 => [9, 1],
                4 if !is_oclgrind(queue) => [1500, 11],
                _ => [(); 2].map(|()| random.usize(2..40)),
            };
            let mut values = |len| (0..len).map(|_| random.i32(-999..999)).collect::<Vec<_>>();
            let size = (rows + 3) * (columns + 3);
            let (m, row, column, mut expected) =
                (values(size), values(columns), values(rows), values(size));
            let [m_buffer, row_buffer, column_buffer, output] =
                [&m, &row, &column, &expected].map(|it| context.buffer_from(it).unwrap());
            let lay_out = |buffer, is_row_major| -> Matrix<&Buffer<i32>> {
                match is_row_major {
                    true => Matrix::row_major(buffer, rows, columns).leading_dimension(columns + 2),
                    false => {
                        Matrix::column_major(buffer, rows, columns).leading_dimension(rows + 1)
                    }
                }
                .offset(1)
            };
            let (input, result) = (lay_out(&m_buffer, true), lay_out(&output, case % 2 == 0));
            let inputs = [
                Input::matrix("m", input),
                Input::row("r", &row_buffer),
                Input::column("c", &column_buffer),
                Input::device_scalar("s", &seven),
            ];
            map_matrix(queue, "m * r - c + s", &inputs, result)?;
            for (r, c) in (0..rows).flat_map(|r| (0..columns).map(move |c| (r, c))) {
                expected[result.index(r, c)] = m[input.index(r, c)] * row[c] - column[r] + 7;
            }
            assert_same(&queue.read(&output)?, &expected, &format!("{result:?}"));
        }

        // Matrices without gaps are mapped as one long row.
        let mut packed = context.buffer::<i32>(7)?;
        map_matrix(queue, "-5", &[], Matrix::column_major(&mut packed, 2, 3))?;
        assert_eq!(queue.read(&packed)?, [-5, -5, -5, -5, -5, -5, 0]);
        Ok(())
    });
}

#[test]
fn unsuitable_operands_are_refused() {
    on_each_driver(|context| {
        let (queue, all) = (context.queue()?, context.buffer_from(&[1; 12])?);
        let limited = |access| context.buffer_builder().access(access).zeroed::<i32>(4);
        let (read_only, write_only) = (limited(Access::ReadOnly)?, limited(Access::WriteOnly)?);
        let foreign = clkit::Context::new(context.device())?.buffer::<i32>(4)?;
        let (four, square) = (Vector::new(&all, 4), Matrix::row_major(&all, 2, 2));
        let onto = |x, output| map(&queue, "x", &[Input::vector("x", x)], output);
        let onto_square = |x| map_matrix(&queue, "x", &[x], square);
        let cases: [(Result<()>, _); 18] = [
            (onto(four.offset(1), four), "`output` shares elements with `x`"),
            (onto(four.offset(3).stride(-1), four), "`output` shares elements with `x`"),
            (onto(four.stride(0), four), "`output` shares elements with `x`"),
            (onto(four.offset(9), four), "reaches index 12, but its buffer has 12"),
            (onto(four, four.offset(2).stride(-1)), "reaches index -1"),
            (onto(four.offset(usize::MAX).stride(isize::MAX), four), "its buffer has 12"),
            (onto(four, four.offset(8).stride(0)), "its stride is 0"),
            (onto((&all).into(), four), "`output` has 4 elements, but `x` has 12"),
            (onto((&write_only).into(), four), "`x` is write-only"),
            (onto(four, (&read_only).into()), "`output` is read-only"),
            (map(&queue, "x", &[Input::row("x", four)], four), "`output` is a vector"),
            (map(&queue, "1", &[Input::scalar("x", 1); 31], four), "there are 31 inputs"),
            (onto_square(Input::vector("x", four)), "`x` is a vector"),
            (onto_square(Input::device_scalar("x", four)), "`x` is a scalar, but it has 4"),
            (onto_square(Input::device_scalar("x", Vector::new(&all, 1))), "shares elements"),
            (onto_square(Input::column("x", four)), "`x` has 4 elements, but it needs 2"),
            (onto_square(Input::matrix("x", square.transposed())), "shares elements"),
            (onto_square(Input::matrix("x", Matrix::row_major(&all, 1, 4))), "`x` is 1 x 4"),
        ];
        for (outcome, reason) in cases {
            assert_mentions(outcome.unwrap_err(), &[reason]);
        }
        assert_eq!(onto((&foreign).into(), four).unwrap_err().code(), Code::CL_INVALID_CONTEXT);
        assert_eq!(queue.read(&all)?, [1; 12]);
        Ok(())
    });
}

#[test]
fn a_pointer_that_changes_cannot_pass_the_checks_with_another_buffer() -> Result<()> {
    /// Gives the first buffer a number of times, and then the second.
    struct Fickle<'a>([&'a Buffer<i32>; 2], Cell<i32>);

    impl Deref for Fickle<'_> {
        type Target = Buffer<i32>;

        fn deref(&self) -> &Buffer<i32> {
            self.0[usize::from(self.1.replace(self.1.get() - 1) <= 0)]
        }
    }

    let queue = any_queue()?;
    let (large, neighbours) = (queue.context().buffer(6)?, queue.context().buffer(6)?);
    let small = neighbours.slice(..1)?;
    for times in 0..10 {
        let output = Matrix::column_major(Fickle([&large, &small], times.into()), 2, 3);
        assert_eq!(map_matrix(&queue, "-5", &[], output).is_ok(), times > 0);
    }
    assert_eq!((queue.read(&large)?, queue.read(&neighbours)?), (vec![-5; 6], vec![0; 6]));
    Ok(())
}
