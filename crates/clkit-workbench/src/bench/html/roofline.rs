//! The roofline chart: speed against the number of operations for each byte of memory moved.

use clkit_host::message;
use clkit_host::message::Message;

use super::axis::Axis;
use super::chart::{Chart, LabelPosition, Series};
use crate::bench::benchmarks::{GemmType, NumberType, Workload};
use crate::bench::number_format::format_value;
use crate::bench::references::bandwidth;
use crate::bench::report::BenchmarkResult;

/// `add` does one addition for every three floats, or 12 bytes, that it moves.
const ADD_INTENSITY: f64 = 1.0 / 12.0;

/// `None` unless both a bandwidth and a peak were measured.
pub(super) fn chart(results: &[BenchmarkResult]) -> Option<Chart> {
    let (name, bandwidth) = bandwidth(results)?;
    let (mut roofs, kernels): (Vec<_>, Vec<_>) = results
        .iter()
        .filter_map(|it| roof_or_point(it, bandwidth))
        .partition(|it| !it.has_markers);
    if roofs.is_empty() {
        return None;
    }
    let points = || roofs.iter().chain(&kernels).map(|it| it.points[0]);
    let x = Axis::powers_of_ten(
        message!("FLOP for each byte of memory moved"),
        points().map(|it| it[0]).chain([0.1]),
    );
    let [left, right] = x.ends();
    let y = Axis::powers_of_ten(
        Message::verbatim("GFLOP/s"),
        points().map(|it| it[1]).chain([1.5 * left * bandwidth]),
    );
    let floor = y.ends()[0].max(left * bandwidth);
    // The slope rises to the fastest kernel. With tensor cores, that kernel is above the roofs.
    let highest = points().map(|it| it[1]).fold(0.0, f64::max).min(right * bandwidth);
    let slope = Series {
        name,
        value_text: format!("{} GB/s", format_value(bandwidth)),
        css_class: "plain",
        has_markers: false,
        points: [floor, highest].map(|speed| [speed / bandwidth, speed]).into(),
        label: LabelPosition::Left,
    };
    roofs.iter_mut().for_each(|roof| roof.points.push([right, roof.points[0][1]]));
    Some(Chart::new(&x, &y, [slope].into_iter().chain(roofs).chain(kernels).collect()))
}

/// For a peak, the point where its roof meets the bandwidth's slope. For a kernel, its own point.
fn roof_or_point(result: &BenchmarkResult, bandwidth: f64) -> Option<Series> {
    let (workload, value, size) =
        (result.benchmark.workload, result.value()?, result.measurement()?.size);
    let css_class = match workload {
        Workload::Compute(NumberType::F32) | Workload::Gemm(GemmType::F32) | Workload::Add => {
            "blue"
        }
        Workload::Compute(NumberType::F64) | Workload::Gemm(GemmType::F64) => "orange",
        Workload::Compute(NumberType::F16) | Workload::Gemm(GemmType::F16) => "green",
        Workload::Gemm(GemmType::MmaSyncF16) => "green",
        Workload::Gemm(GemmType::Bf16) => "purple",
        Workload::Gemm(GemmType::SplitF32) => "pink",
        _ => return None,
    };
    let point = match workload {
        Workload::Add => [ADD_INTENSITY, value * ADD_INTENSITY],
        // Each matrix counts once, because no kernel can move less than that.
        Workload::Gemm(it) => {
            [2.0 * size as f64 / it.element_sizes().iter().sum::<usize>() as f64, value]
        }
        _ => [value / bandwidth, value],
    };
    Some(Series {
        name: result.benchmark.name,
        value_text: format_value(point[1]),
        css_class,
        has_markers: !matches!(workload, Workload::Compute(_)),
        points: vec![point],
        label: if workload == Workload::Add {
            LabelPosition::Right
        } else {
            LabelPosition::InMargin
        },
    })
}
