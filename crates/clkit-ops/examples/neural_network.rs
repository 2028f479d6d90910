//! The forward pass of a small neural network, with no kernel of its own.
//!
//! Each row of a matrix is one sample. Nothing waits for the device until the results are read.

#![forbid(unsafe_code)]

use clkit::{Buffer, Context, Device, Queue, Result};
use clkit_ops::{Activation, Gemm, Input, Lanes, Matrix, argmax, map_matrix, max, sum};

const SAMPLES: usize = 32;
const FEATURES: usize = 196;
const HIDDEN: usize = 64;
const CLASSES: usize = 10;

/// A matrix that owns its buffer.
type Tensor = Matrix<Buffer<f32>>;

/// A fully connected layer. It has one row of `weights` and one element of `bias` for each output.
struct Layer {
    weights: Tensor,
    bias: Buffer<f32>,
    activation: Activation,
}

impl Layer {
    /// A layer with random parameters.
    fn new(
        context: &Context,
        [inputs, outputs]: [usize; 2],
        activation: Activation,
    ) -> Result<Self> {
        let weights = Matrix::row_major(random(context, outputs * inputs)?, outputs, inputs);
        Ok(Self { weights, bias: random(context, outputs)?, activation })
    }

    fn forward(&self, queue: &Queue, input: &Tensor) -> Result<Tensor> {
        let (rows, columns) = (input.rows(), self.weights.rows());
        let mut x = Matrix::row_major(queue.context().buffer(rows * columns)?, rows, columns);
        let fused = Gemm::new().fused().bias_per_column(&self.bias).activation(self.activation);
        fused.run(queue, 1.0, input.view(), self.weights.view().transposed(), 0.0, x.view_mut())?;
        Ok(x)
    }
}

/// Turns each row of scores into probabilities, in place.
fn softmax(queue: &Queue, x: Matrix<&Buffer<f32>>) -> Result<()> {
    let of_row = queue.context().buffer::<f32>(x.rows())?;
    let inputs = [Input::matrix("x", x), Input::column("of_row", &of_row)];
    // Without its row's greatest score, no power can overflow.
    max(queue, Lanes::rows(x), &of_row)?;
    map_matrix(queue, "exp(x - of_row)", &inputs, x)?;
    sum(queue, Lanes::rows(x), &of_row)?;
    map_matrix(queue, "x / of_row", &inputs, x)
}

fn main() -> Result<()> {
    fastrand::seed(1);
    let context = Context::new(&Device::best()?)?;
    let queue = context.queue()?;
    let first = Layer::new(&context, [FEATURES, HIDDEN], Activation::Relu)?;
    let second = Layer::new(&context, [HIDDEN, CLASSES], Activation::Identity)?;
    let input = Matrix::row_major(random(&context, SAMPLES * FEATURES)?, SAMPLES, FEATURES);

    let output = second.forward(&queue, &first.forward(&queue, &input)?)?;
    softmax(&queue, output.view())?;
    let classes = context.buffer(SAMPLES)?;
    argmax(&queue, Lanes::rows(output.view()), &classes)?;
    let (probabilities, classes) = (queue.read(output.buffer())?, queue.read(&classes)?);

    // The host computes the same, one sample at a time.
    for (index, sample) in queue.read(input.buffer())?.chunks(FEATURES).enumerate() {
        let hidden: Vec<_> = on_host(&queue, &first, sample)?.iter().map(|x| x.max(0.0)).collect();
        let scores = on_host(&queue, &second, &hidden)?;
        let total: f32 = scores.iter().map(|score| score.exp()).sum();
        for (found, score) in probabilities[index * CLASSES..].iter().zip(&scores) {
            assert!((found - score.exp() / total).abs() < 1e-4, "sample {index} is wrong");
        }
        assert!(scores.iter().all(|&score| score <= scores[classes[index] as usize]));
    }
    println!("the classes of {SAMPLES} samples are {classes:?}");
    Ok(())
}

fn random(context: &Context, len: usize) -> Result<Buffer<f32>> {
    context.buffer_from(&(0..len).map(|_| fastrand::f32() - 0.5).collect::<Vec<_>>())
}

/// The layer's outputs for one sample, before the activation.
fn on_host(queue: &Queue, layer: &Layer, sample: &[f32]) -> Result<Vec<f32>> {
    let (weights, bias) = (queue.read(layer.weights.buffer())?, queue.read(&layer.bias)?);
    let weighted = |row: &[f32]| row.iter().zip(sample).map(|(w, x)| w * x).sum::<f32>();
    Ok(weights.chunks(sample.len()).zip(bias).map(|(row, bias)| weighted(row) + bias).collect())
}
