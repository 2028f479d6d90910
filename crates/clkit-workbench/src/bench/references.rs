//! Finds the value that each result is compared with. A result with no known limit gets none.

use super::benchmarks::{GemmType, NumberType, Operation, TransferKind, Workload};
use super::measure::DeviceFacts;
use super::report::{BenchmarkResult, Reference, ReferenceSource};

pub(super) fn add_references(results: &mut [BenchmarkResult], facts: &DeviceFacts) {
    let references: Vec<_> = results.iter().map(|it| reference(it, results, facts)).collect();
    for (result, reference) in results.iter_mut().zip(references) {
        result.relative_to = reference;
    }
}

/// The name and value of the fastest `memory-*` benchmark.
pub(super) fn bandwidth(results: &[BenchmarkResult]) -> Option<(&'static str, f64)> {
    let memory = results.iter().filter(|it| matches!(it.benchmark.workload, Workload::Memory(_)));
    memory.filter_map(named_value).max_by(|a, b| a.1.total_cmp(&b.1))
}

fn named_value(result: &BenchmarkResult) -> Option<(&'static str, f64)> {
    Some((result.benchmark.name, result.value()?))
}

fn reference(
    result: &BenchmarkResult,
    all: &[BenchmarkResult],
    facts: &DeviceFacts,
) -> Option<Reference> {
    let measurement = result.measurement()?;
    let as_source = |(name, value)| (ReferenceSource::Benchmark(name), value);
    let result_of = |workload| {
        all.iter().find(|it| it.benchmark.workload == workload).and_then(named_value).map(as_source)
    };
    let (upload, download) = (
        result_of(Workload::Transfer(TransferKind::PinnedUpload)),
        result_of(Workload::Transfer(TransferKind::PinnedDownload)),
    );
    let (name, value) = match result.benchmark.workload {
        Workload::Operation(Operation::Sort) => return None,
        Workload::Add | Workload::Operation(_) => as_source(bandwidth(all)?),
        Workload::Compute(number) => (ReferenceSource::RatedPeak, rated_peak(facts, number)?),
        Workload::Transfer(TransferKind::Upload) => upload?,
        Workload::Transfer(TransferKind::Download) => download?,
        Workload::Transfer(TransferKind::TwoWay) => {
            (ReferenceSource::BothPinned, upload?.1 + download?.1)
        }
        Workload::Gemm(GemmType::F64) => result_of(Workload::Compute(NumberType::F64))?,
        Workload::Gemm(_) => result_of(Workload::Compute(NumberType::F32))?,
        Workload::Memory(_) | Workload::Launch | Workload::Transfer(_) => return None,
    };
    let is_limit = !measurement.on_tensor_cores;
    Some(Reference { name, value, ratio: measurement.statistics.value / value, is_limit })
}

/// Compute units x lanes x clock, where a multiply-add counts as two operations. Only NVIDIA's
/// driver reports enough to know the number of lanes. The numbers are from the throughput table of
/// the CUDA programming guide.
fn rated_peak(facts: &DeviceFacts, number: NumberType) -> Option<f64> {
    let lanes = match (number, facts.compute_capability?) {
        (NumberType::F32, (3, _)) => 192,
        (NumberType::F32, (6, 0) | (7, _) | (8, 0)) => 64,
        (NumberType::F32, (5 | 6 | 8 | 9 | 10 | 12, _)) => 128,
        (NumberType::F64, (9 | 10, 0)) => 64,
        (NumberType::F64, (6..=8, 0)) => 32,
        (NumberType::F64, (5 | 6, _)) => 4,
        (NumberType::F64, (7, 5) | (8, 6 | 9) | (12, 0)) => 2,
        (NumberType::I32, (7..=9, _)) => 64,
        _ => return None,
    };
    let megahertz = f64::from(facts.compute_units) * f64::from(facts.clock_mhz);
    Some(2.0 * f64::from(lanes) * megahertz / 1e3).filter(|&peak| peak > 0.0)
}

#[cfg(test)]
mod tests {
    use clkit_host::message::ToMessage;

    use super::*;
    use crate::bench::benchmarks::selected;
    use crate::bench::measure::{Measurement, Statistics};

    /// Each result's reference as text, for a device with 132 compute units at 1,980 MHz.
    fn references(capability: (u32, u32), values: &[(&str, f64, bool)]) -> Vec<String> {
        let result = |&(name, value, on_tensor_cores): &(&str, f64, bool)| {
            let mut measurement = Measurement::new(1, Statistics::of(vec![value]));
            measurement.on_tensor_cores = on_tensor_cores;
            BenchmarkResult::new(selected(&[name.to_owned()]).next().unwrap(), Ok(measurement))
        };
        let mut results: Vec<_> = values.iter().map(result).collect();
        let facts = DeviceFacts {
            driver_version: String::new(),
            compute_units: 132,
            clock_mhz: 1980,
            compute_capability: Some(capability),
        };
        add_references(&mut results, &facts);
        let words =
            |it: &BenchmarkResult| it.relative_to.as_ref().map(|it| it.to_message().english());
        results.iter().map(|it| words(it).unwrap_or_default()).collect()
    }

    #[test]
    fn tensor_cores_are_not_given_a_share_of_the_plain_peak() {
        let values = [
            ("compute-f32", 64_000.0, false),
            ("gemm-f32", 48_000.0, false),
            ("gemm-f16", 576_000.0, true),
        ];
        let expected = ["96% of rated peak", "75% of compute-f32", "9.0x compute-f32"];
        assert_eq!(references((9, 0), &values), expected);
    }

    #[test]
    fn a_result_with_no_known_limit_has_no_reference() {
        let values = [("add", 9.0, false), ("compute-f32", 9.0, false), ("gemm-f64", 9.0, false)];
        assert_eq!(references((99, 0), &values), ["", "", ""]);
    }
}
