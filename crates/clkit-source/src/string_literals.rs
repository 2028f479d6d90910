//! Kernels that a host program holds in C string literals, with one literal for each line.

/// The value of some literals that follow each other, alone or in a list.
#[derive(Default)]
pub(crate) struct Literals {
    pub(crate) text: String,
    /// For each line of `text`, the lines of the file that have its code.
    places: Vec<Vec<usize>>,
}

impl Literals {
    /// The line of the file that has all the code of a line of the text, and no other code.
    pub(crate) fn line_in_file(&self, line: usize) -> Option<usize> {
        let (before, [own, after @ ..]) = self.places.split_at_checked(line - 1)? else {
            return None;
        };
        let &[place] = &own[..] else { return None };
        let neighbours = [before.iter().flatten().next_back(), after.iter().flatten().next()];
        (!neighbours.contains(&Some(&place))).then_some(place)
    }

    fn push(&mut self, character: char, line: usize) {
        if self.text.is_empty() || self.text.ends_with('\n') {
            self.places.push(Vec::new());
        }
        self.text.push(character);
        let place = self.places.last_mut().expect("each line has been given a place");
        if !character.is_whitespace() && place.last() != Some(&line) {
            place.push(line);
        }
    }

    /// Adds the literal whose opening quote is before `rest`, and returns its length in the file.
    fn read(&mut self, rest: &str, mut line: usize) -> usize {
        let mut characters = rest.char_indices();
        while let Some((offset, character)) = characters.next() {
            match character {
                '"' | '\n' => return offset + 1,
                '\\' => match characters.next() {
                    Some((_, '\n')) => line += 1,
                    Some((_, 'n')) => self.push('\n', line),
                    Some((_, 'r')) => self.push('\r', line),
                    Some((_, 't')) => self.push('\t', line),
                    Some((_, other)) => self.push(other, line),
                    None => {}
                },
                _ => self.push(character, line),
            }
        }
        rest.len()
    }
}

/// Each run of string literals in a C or C++ file.
pub(crate) fn literals_in(file: &str) -> Vec<Literals> {
    let (mut found, mut run, mut rest, mut line) = (Vec::new(), Literals::default(), file, 1);
    while let Some(first) = rest.chars().next() {
        let up_to = |end: &str| rest[2..].find(end).map_or(rest.len(), |it| 2 + it + end.len());
        let length = match first {
            '"' => 1 + run.read(&rest[1..], line),
            _ if rest.starts_with("//") => up_to("\n"),
            _ if rest.starts_with("/*") => up_to("*/"),
            _ if rest.starts_with("'\"'") => 3,
            _ => {
                if !first.is_whitespace() && !matches!(first, ',' | '\\') && !run.text.is_empty() {
                    found.push(std::mem::take(&mut run));
                }
                first.len_utf8()
            }
        };
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    found.push(run);
    found
}

#[cfg(test)]
mod tests {
    use crate::Source;

    fn places(text: &str, host: &str) -> Vec<String> {
        assert!(Source::is_copied_from(text, host));
        let source = Source::as_given(text, &[("h.c".into(), host.into())]);
        let origins = (1..=text.lines().count()).map(|line| source.origin(line).unwrap());
        origins.map(|(file, line)| format!("{file}:{line}")).collect()
    }

    #[test]
    fn each_literal_is_shown_on_its_own_line() {
        let host = r#"char quote = '"'; // "
            const char *source = "\n" \
            "kernel void k() {\n" /* "no" */

            "\tprintf(\"é\\n\");\n",
            "}";"#;
        let text = "#define N 1\n\nkernel void k() {\n\tprintf(\"é\\n\");\n}";
        assert_eq!(places(text, host), ["<source>:1", "<source>:2", "h.c:3", "h.c:5", "h.c:6"]);
    }

    #[test]
    fn a_long_name_is_no_copy_of_its_kernel() {
        let text = "kernel void reduce_partial_sums_kernel() {}";
        assert!(!Source::is_copied_from(text, "name = \"reduce_partial_sums_kernel\";"));
    }

    #[test]
    fn a_line_with_no_line_of_its_own_is_not_moved() {
        let host = "f(\"kernel void k() {\"\n\"int a;\\n\"\n\"int b;\\nint c;\\n\"\n\"}\");";
        let text = "kernel void k() {int a;\nint b;\nint c;\n}";
        assert_eq!(places(text, host), ["<source>:1", "<source>:2", "<source>:3", "h.c:4"]);
    }
}
