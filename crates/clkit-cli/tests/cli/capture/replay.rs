//! Replays the stored sample, which has every kind of argument and comes from no real device.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clkit_testing::{OCLGRIND, POCL, Vendors, assert_mentions, device_of};
use serde_json::json;
use tempfile::TempDir;

use crate::{clkit, column, json, text};

/// A copy of the sample, in the folder `cap`.
struct Sample {
    folder: TempDir,
    vendors: Vendors,
}

impl Sample {
    fn on(driver: &str) -> Self {
        let sample = Self {
            folder: TempDir::new().unwrap(),
            vendors: Vendors::empty().with("only", driver),
        };
        fs::create_dir(sample.path("cap")).unwrap();
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/capture-1");
        for file in stored.read_dir().unwrap().map(Result::unwrap) {
            fs::copy(file.path(), sample.path("cap").join(file.file_name())).unwrap();
        }
        sample
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes the file `from` to `to`, with one change.
    fn edit(&self, [from, to]: [&str; 2], old: &str, new: &str) {
        let content = fs::read_to_string(self.path(from)).unwrap();
        assert!(content.contains(old));
        fs::write(self.path(to), content.replace(old, new)).unwrap();
    }

    fn clkit(&self, arguments: &str) -> Command {
        let mut command = clkit(&self.vendors, &format!("{arguments} --replay cap --repeat 1"));
        command.current_dir(&self.folder);
        command
    }
}

#[test]
fn the_stored_sample_gives_the_same_bits_on_each_driver() {
    for driver in [OCLGRIND, POCL] {
        let report = json(&mut Sample::on(driver).clkit("run --print high --print picture"), 0);
        assert_eq!(report["outputs"]["high"], json!([33, 30, 39, 36, 136, 137, 138, 139]));
        assert_eq!(report["outputs"]["picture"], json!([0.25, 0.0, 0.0, 1.0, 0.75, 0.0, 0.0, 1.0]));
        assert_eq!(
            report["replay"],
            json!({"captured_on": "Example Device", "exact": false, "identical": true, "matches": true})
        );
        let compared = column(&report["comparisons"], "name");
        assert_eq!(compared, ["low", "high", "same", "pairs", "picture", "shade"]);
    }
}

#[test]
fn the_stored_checksum_still_shows_an_unedited_program() {
    let (sample, device) = (Sample::on(OCLGRIND), device_of(OCLGRIND));
    sample.edit(["cap/capture.json"; 2], "Example Device", device.name());
    sample.edit(["cap/capture.json"; 2], "1.0", &device.driver_version().unwrap());
    assert_eq!(json(&mut sample.clkit("run"), 0)["replay"]["exact"], true);
    sample.edit(["cap/pair.h"; 2], "float x", "float value");
    assert_eq!(json(&mut sample.clkit("run"), 0)["replay"]["exact"], false);
}

#[test]
fn flags_override_the_capture() {
    let sample = Sample::on(OCLGRIND);
    let high = |flags: &str| {
        let report = json(&mut sample.clkit(&format!("run --print high {flags}")), 1);
        report["outputs"]["high"].as_array().unwrap()[..4].to_vec()
    };
    assert_eq!(high("-D SCALE=1"), [11, 10, 13, 12]);
    assert_eq!(high("--offset 0"), [3, 0, 9, 6]);
    assert_eq!(high("--global 2"), [33, 30, 134, 135]);
    assert_eq!(high("--local 4 --arg scratch=local:4"), [39, 36, 33, 30]);

    let (out, _) = text(&mut sample.clkit("run -D FACTOR=4"), 1);
    assert_mentions(out, &["shade[1] is 3.0, expected 1.5", "captured launch on Example Device"]);
    json(&mut sample.clkit("run -D FACTOR=4 --expect shade=[1,3,1,3]"), 0);
    let (_, err) = text(&mut sample.clkit("run --arg shade=zeros:8"), 0);
    assert_mentions(err, &["`shade.after.bin` was not compared"]);
}

#[test]
fn an_edited_kernel_gets_the_tolerances_and_keeps_its_arguments_by_name() {
    let sample = Sample::on(OCLGRIND);
    let signature = "global int *high, float extra, global int *low";
    sample.edit(["cap/source.cl", "new.cl"], "global int *low, global int *high", signature);
    sample.edit(["new.cl"; 2], "shade[i] =", "shade[i] = extra +");
    assert_mentions(text(&mut sample.clkit("run new.cl"), 2).1, &["missing --arg extra"]);
    let (out, _) = text(&mut sample.clkit("run new.cl --arg extra=1e-6"), 0);
    assert_mentions(out, &["within the tolerance, but not in every bit"]);
    json(&mut sample.clkit("run new.cl --arg extra=1e-6 --ulp 0"), 1);
}

#[test]
fn a_write_past_overlapping_buffers_and_an_error_in_a_linked_file_are_located() {
    let sample = Sample::on(POCL);
    sample.edit(["cap/source.cl", "new.cl"], "high[i] =", "high[i + 5] =");
    let report = json(&mut sample.clkit("run new.cl"), 1);
    assert_eq!(report["overruns"], json!([{"name": "high", "length": 8, "first": 8, "last": 8}]));

    sample.edit(["cap/source-2.cl"; 2], "* x", "* y");
    let report = json(&mut sample.clkit("run"), 1);
    assert_eq!(column(&report["diagnostics"], "file"), ["cap/source-2.cl"]);
}

#[test]
fn sanitize_checks_a_linked_capture_whose_buffers_overlap() {
    let sample = Sample::on(POCL);
    let report = json(&mut sample.clkit("run --sanitize --print pairs"), 0);
    assert_eq!([&report["sanitizer"], &report["gaps"]], [&json!("device"), &json!([])]);
    assert!(report["replay"]["matches"] == true && report["fields"]["pairs"][0]["count"].is_i64());

    for (index, id) in [("i + 5", "out-of-bounds"), ("3 - i", "data-race")] {
        sample.edit(["cap/source.cl", "new.cl"], "high[i] =", &format!("high[{index}] ="));
        let report = json(&mut sample.clkit("run new.cl --sanitize"), 1);
        assert_eq!(report["violations"][0]["id"], id);
    }
}

#[test]
fn tune_checks_each_variant_against_the_capture() {
    let sample = Sample::on(OCLGRIND);
    let (out, err) = text(&mut sample.clkit("tune --param SCALE=2,3,4 --param TYPO=1"), 0);
    assert_mentions(out, &["For `clkit run`: -D SCALE=3", "low[0] is 23, expected 34"]);
    assert!(err.contains("--param TYPO is in neither") && !err.contains("SCALE"), "{err}");
}

#[test]
fn a_damaged_capture_is_a_misuse() {
    let sample = Sample::on(OCLGRIND);
    fs::write(sample.path("cap/high.after.bin"), "short").unwrap();
    for command in ["run", "tune --param SCALE=3"] {
        let (_, err) = text(&mut sample.clkit(command), 2);
        assert_mentions(err, &["`cap` is damaged: `high.after.bin` has 5 bytes, not 32"]);
    }
}
