//! `clkit_ops::add` against the textbook kernel and PyTorch, in alternating rounds.
//!
//! PyTorch joins on NVIDIA devices, and `python3` must then have it.

mod common;
mod race;

use race::{Contender, Outcome, Peer, race, random, seconds};

const LEN: usize = 1 << 28;
const BATCH: usize = 20;
const ROUNDS: usize = 21;

fn main() -> Outcome<()> {
    let context = common::context()?;
    let queue = context.queue()?;
    let textbook = context.build(common::TEXTBOOK_ADD)?.kernel("add")?;
    let (host_a, host_b, poison) = (random(1, LEN), random(2, LEN), vec![f32::NAN; LEN]);
    let (a, b) = (context.buffer_from(&host_a)?, context.buffer_from(&host_b)?);
    let (mut our_sum, mut textbook_sum) =
        (context.buffer_from(&poison)?, context.buffer_from(&poison)?);

    let mut ours = || clkit_ops::add(&queue, &a, &b, &mut our_sum);
    // SAFETY: each work-item has its own element.
    let mut plain =
        || unsafe { queue.launch(&textbook, LEN, (&a, &b, &mut textbook_sum, LEN as i32)) };
    let mut contenders: Vec<Contender<'_>> = vec![
        ("clkit_ops::add", Box::new(|| seconds(&queue, BATCH, &mut ours))),
        ("textbook", Box::new(|| seconds(&queue, BATCH, &mut plain))),
    ];
    if context.device().vendor()?.contains("NVIDIA") {
        let arguments = [&*LEN.to_string(), &BATCH.to_string()];
        let mut pytorch = Peer::start("PyTorch", include_str!("add_torch.py"), &arguments)?;
        contenders.push(("PyTorch", Box::new(move || pytorch.seconds(""))));
    }
    race(contenders, ROUNDS, (3 * size_of::<f32>() * LEN * BATCH) as f64 / 1e9, "GB/s")?;

    for sum in [our_sum, textbook_sum] {
        let expected = host_a.iter().zip(&host_b).map(|(a, b)| a + b);
        assert!(queue.read(&sum)?.into_iter().eq(expected), "a sum is wrong");
    }
    Ok(())
}
