//! The checks of the host's calls.

mod arguments;
mod builds;
mod calls;
mod expected;
mod flags;
mod lifetimes;
mod nvidia;

use clkit_testing::{OCLGRIND, POCL, RUSTICL, Vendors, assert_mentions};
use serde_json::Value;

use super::Host;

/// A program that makes one mistake if `wrong` is true, and is correct otherwise.
struct Twins(Host);

impl Twins {
    /// `body` may use the array `x`, the `buffer` of its size, and the kernel `scale`, which has no
    /// arguments yet. The mistake must be reported at the line that has `// here`.
    fn new(body: &str) -> Self {
        Self(Host::doing(&format!(
            "int wrong = getenv(\"WRONG\") != NULL;
            static float x[1000];
            float factor = 2;
            cl_mem buffer = BUFFER(sizeof x); // buffer
            cl_kernel scale = build(SCALE, \"scale\");
            {body}
            clFinish(queue);
            if (scale) clReleaseKernel(scale);
            if (buffer) clReleaseMemObject(buffer);"
        )))
    }

    fn findings(&self, is_wrong: bool) -> Vec<Value> {
        let mut command = self.0.under("sanitize --checks api --json");
        let output = command.envs(is_wrong.then_some(("WRONG", "1"))).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let findings = report["findings"].as_array().unwrap().clone();
        let has_error = findings.iter().any(|finding| finding["severity"] == "error");
        let status = if has_error { 1.into() } else { report["exit_status"].clone() };
        assert_eq!(status, output.status.code().unwrap(), "{report:#}");
        findings
    }

    /// Checks on the host's driver that the mistake is the only error or warning, and that the
    /// correct program gets nothing. `label` is such as `error[leak]`. Returns the finding.
    #[track_caller]
    fn find(&self, label: &str, parts: &[&str]) -> Value {
        assert_eq!(Value::from(self.findings(false)), Value::Array(Vec::new()));
        let mut findings = self.findings(true);
        findings.retain(|finding| finding["severity"] != "note");
        let [finding] = &findings[..] else { panic!("not one finding: {findings:#?}") };
        let field = |name: &str| finding[name].as_str().unwrap();
        assert_eq!(format!("{}[{}]", field("severity"), field("id")), label, "{finding:#}");
        assert_eq!(finding["host"]["line"], self.0.line_of("// here"), "{finding:#}");
        assert_mentions(format!("{}\n{}", field("message"), field("help")), parts);
        finding.clone()
    }

    /// Like [`Self::find`], on each driver. Returns the last finding.
    #[track_caller]
    fn find_everywhere(&mut self, label: &str, parts: &[&str]) -> Value {
        let mut finding = Value::Null;
        for driver in [RUSTICL, OCLGRIND, POCL] {
            println!("on {driver}");
            self.0.vendors = Vendors::empty().with("only", driver);
            finding = self.find(label, parts);
        }
        finding
    }

    /// Checks that the finding also points at the lines with these markers, in this order.
    #[track_caller]
    fn assert_related(&self, finding: &Value, markers: &[&str]) {
        let lines = finding["related"].as_array().unwrap().iter().map(|it| &it["host"]["line"]);
        let expected = Vec::from_iter(markers.iter().map(|it| Value::from(self.0.line_of(it))));
        assert_eq!(Vec::from_iter(lines.cloned()), expected, "{finding:#}");
    }
}
