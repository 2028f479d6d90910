//! Rewrites the driver's PTX for `sm_90` into PTX for `sm_90a`, which has `wgmma`.

/// The comment marker that hides a line from the driver's first compile.
pub(super) const HIDDEN: &str = "// sm_90a: ";
const TARGET: &str = ".target sm_90";

/// Returns `binary` with its hidden instructions revealed. `None` if it is not PTX for `sm_90`, has
/// a version before `oldest`, or has no hidden instructions.
pub(super) fn reveal(binary: &[u8], oldest: [u32; 2]) -> Option<Vec<u8>> {
    let ptx = str::from_utf8(binary).ok()?;
    let line = ptx.lines().find(|line| line.starts_with(".target"))?;
    // Options may follow, as in `.target sm_90, texmode_independent`.
    let options = line.strip_prefix(TARGET)?;
    let is_exact = !options.starts_with(|next: char| next.is_ascii_alphanumeric());
    (is_exact && version_of(ptx)? >= oldest && ptx.contains(HIDDEN)).then(|| {
        let retargeted = ptx.replacen(line, &format!("{TARGET}a{options}"), 1);
        with_one_group_per_unit(retargeted.replace(HIDDEN, "")).into_bytes()
    })
}

/// The assembler may ignore `setmaxnreg` unless it knows how many work-groups share a compute unit.
/// OpenCL C cannot say that, so this adds it before the kernel's body.
fn with_one_group_per_unit(mut ptx: String) -> String {
    let body = ptx.find(".entry ").and_then(|entry| Some(entry + ptx[entry..].find('{')?));
    if let Some(body) = body.filter(|_| ptx.contains("setmaxnreg")) {
        ptx.insert_str(body, ".minnctapersm 1\n");
    }
    ptx
}

fn version_of(ptx: &str) -> Option<[u32; 2]> {
    let version = ptx.lines().find_map(|line| line.strip_prefix(".version "))?;
    let (major, minor) = version.trim().split_once('.')?;
    Some([major.parse().ok()?, minor.parse().ok()?])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reveal(binary: &[u8]) -> Option<Vec<u8>> {
        super::reveal(binary, [8, 6])
    }

    fn ptx(target: &str, prefix: &str) -> Vec<u8> {
        format!(
            "//\n// Made for sm_90\n//\n.version 9.0\n.target {target}\n.address_size 64\n\
             \t// begin inline asm\n\t{prefix}wgmma.fence.sync.aligned;\n\
             {prefix}wgmma.commit_group.sync.aligned;\n\tret;\n\0"
        )
        .into_bytes()
    }

    #[test]
    fn only_the_target_and_the_hidden_lines_change() {
        for options in ["", ", texmode_independent", "\r"] {
            let [before, after] = ["sm_90", "sm_90a"].map(|target| format!("{target}{options}"));
            assert_eq!(reveal(&ptx(&before, HIDDEN)), Some(ptx(&after, "")));
        }
    }

    #[test]
    fn a_kernel_that_trades_registers_gets_a_compute_unit_to_itself() {
        let kernel = |bounds, body| format!(".func f()\n{{}}\n.entry k()\n{bounds}{{{body}}}");
        for (body, bounds) in [("setmaxnreg.inc;", ".minnctapersm 1\n"), ("ret;", "")] {
            assert_eq!(with_one_group_per_unit(kernel("", body)), kernel(bounds, body));
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for target in ["sm_80", "sm_90a", "sm_900", "sm_100"] {
            assert_eq!(reveal(&ptx(target, HIDDEN)), None, "{target}");
        }
        assert_eq!(reveal(&ptx("sm_90", "// ")), None, "the comments were changed");
        assert_eq!(super::reveal(&ptx("sm_90", HIDDEN), [9, 1]), None, "it is too old");
        assert_eq!(reveal(HIDDEN.as_bytes()), None, "there is no target");
        assert_eq!(reveal(b"\x7fELF\xff\n.target sm_90\n// sm_90a: "), None);
    }
}
