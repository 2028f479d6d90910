//! Builds the kernel for one expression and one kind of operands.

use std::fmt::Write;

use clkit::{Kernel, Result, Scalar};

use super::expression::{input_variable, translate};
use crate::runtime::operands::Call;
use crate::runtime::wide::{Spacing, wide_program};

/// Everything that the kernel's source depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub expression: String,
    pub inputs: Vec<Parameter>,
    pub output: (Scalar, Spacing),
    pub width: usize,
    /// How many vectors one work-item computes.
    pub run: usize,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Parameter {
    pub name: String,
    pub scalar: Scalar,
    /// A scalar has none.
    pub spacing: Option<Spacing>,
}

impl Variant {
    pub(super) fn build(&self, call: Call<'_>) -> Result<Kernel> {
        let &Self { output: (output, output_spacing), width, run, .. } = self;
        let names: Vec<_> = self.inputs.iter().map(|it| (it.name.as_str(), it.scalar)).collect();
        let translation = translate(call, &self.expression, &names, output, width)?;

        let mut source = "#define INPUTS(ARRAY, SCALAR)".to_owned();
        let (mut variables, mut parameters) = (Vec::new(), Vec::new());
        for (index, Parameter { scalar, spacing, .. }) in self.inputs.iter().enumerate() {
            let variable = input_variable(index);
            source += &match spacing {
                Some(spacing) => format!(" ARRAY({scalar}, {variable}, {spacing})"),
                None => format!(" SCALAR({scalar}, {variable})"),
            };
            parameters.push(format!("{scalar}{width} {variable}"));
            variables.push(variable);
        }
        let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        let _ = write!(
            source,
            "\n#define ARGUMENTS {}\nINLINE {output}{width} evaluate({parameters}) {{\n{}}}\n",
            variables.join(", "),
            translation.body
        );

        wide_program(call, &[("OUTPUT", output), ("REAL", translation.real)], width)?
            .header("expression.cl", &source)
            .define("OUTPUT_SPACING", output_spacing)
            .define("RUN", run)
            .build(include_str!("map.cl"))?
            .kernel("map")
    }
}
