//! Solves A·x = b by conjugate gradients, with no kernel of its own.
//!
//! The step sizes stay on the device. So the host waits only to see whether the solver is done.

#![forbid(unsafe_code)]

use clkit::{Buffer, Context, Device, Queue, Result};
use clkit_ops::{Input, Matrix, dot, gemv, map};

const N: usize = 500;
/// The solver stops when the residual is this much smaller than b.
const TOLERANCE: f32 = 1e-6;
const STEPS_BETWEEN_CHECKS: usize = 5;

/// Returns x, and the number of steps. A must be symmetric and positive definite.
fn solve(queue: &Queue, a: Matrix<&Buffer<f32>>, b: &[f32]) -> Result<(Vec<f32>, usize)> {
    let (context, n) = (queue.context(), b.len());
    // r is the residual b - A·x, and p is the direction of the next step.
    let (r, p) = (context.buffer_from(b)?, context.buffer_from(b)?);
    let (x, ap) = (context.buffer(n)?, context.buffer(n)?);
    let number = || context.buffer::<f32>(1);
    let (mut rr, mut next_rr, pap) = (number()?, number()?, number()?);

    // Sets `output` to u + sign · top / bottom · v. A top of 0 means that x is exact already.
    let add_multiple = |output, u, sign: f32, [top, bottom]: [&Buffer<f32>; 2], v| {
        let inputs = [
            Input::vector::<f32>("u", u),
            Input::vector::<f32>("v", v),
            Input::scalar("sign", sign),
            Input::device_scalar("top", top),
            Input::device_scalar("bottom", bottom),
        ];
        map::<f32>(queue, "top == 0 ? u : u + sign * top / bottom * v", &inputs, output)
    };

    dot(queue, &r, &r, &rr)?;
    let goal = queue.read(&rr)?[0] * TOLERANCE.powi(2);
    let mut steps = 0;
    while steps < n && queue.read(&rr)?[0] > goal {
        for _ in 0..STEPS_BETWEEN_CHECKS {
            gemv(queue, 1.0, a, &p, 0.0, &ap)?;
            dot(queue, &p, &ap, &pap)?;
            add_multiple(&x, &x, 1.0, [&rr, &pap], &p)?;
            add_multiple(&r, &r, -1.0, [&rr, &pap], &ap)?;
            dot(queue, &r, &r, &next_rr)?;
            add_multiple(&p, &r, 1.0, [&next_rr, &rr], &p)?;
            std::mem::swap(&mut rr, &mut next_rr);
        }
        steps += STEPS_BETWEEN_CHECKS;
    }
    Ok((queue.read(&x)?, steps))
}

fn main() -> Result<()> {
    // b is made from a known solution, so that the result can be checked.
    let a: Vec<_> = (0..N * N).map(|at| 1.0 / (1 + (at / N).abs_diff(at % N)) as f32).collect();
    let solution: Vec<_> = (0..N).map(|i| ((i * i) as f32).sin()).collect();
    let times_solution = |row: &[f32]| row.iter().zip(&solution).map(|(a, x)| a * x).sum();
    let b: Vec<f32> = a.chunks(N).map(times_solution).collect();

    let context = Context::new(&Device::best()?)?;
    let a = context.buffer_from(&a)?;
    let (x, steps) = solve(&context.queue()?, Matrix::row_major(&a, N, N), &b)?;

    for (found, right) in x.iter().zip(&solution) {
        assert!((found - right).abs() < 1e-4, "an unknown is {found}, and should be {right}");
    }
    println!("solved {N} equations in {steps} steps on {}", context.device().name());
    Ok(())
}
