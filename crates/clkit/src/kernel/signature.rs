//! A kernel's parameters, as the driver describes them.

use std::fmt;

use clkit_sys::cl;

use super::probe::Probed;
use crate::ffi::{Answer, Failure, Handle, query};
use crate::program::cache::stored_struct;
use crate::{Access, Code, DataType, Program, Result};

/// The parameters of a [`Kernel`](crate::Kernel). It displays as a declaration.
#[derive(Clone, Debug)]
pub struct Signature {
    pub(crate) name: String,
    parameters: Vec<Parameter>,
}

/// One parameter of a kernel. Drivers before OpenCL 1.2 tell nothing about it.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub(crate) index: u32,
    name: Option<String>,
    type_name: Option<String>,
    kind: Option<ParameterKind>,
    data_type: Option<DataType>,
    is_const: bool,
    /// The access qualifier of an image.
    pub(crate) image_access: Option<Access>,
}

stored_struct!(Signature { name, parameters });
stored_struct!(Parameter { index, name, type_name, kind, data_type, is_const, image_access });

/// What sort of argument a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParameterKind {
    /// A scalar, vector or struct, by value.
    Value,
    /// A pointer to `global` memory.
    Global,
    /// A pointer to `constant` memory.
    Constant,
    /// A pointer to `local` memory.
    Local,
    /// An image.
    Image,
    /// A sampler.
    Sampler,
    /// A pipe.
    Pipe,
    /// An on-device queue.
    Queue,
}

impl Signature {
    pub(crate) fn read(program: &Program, name: &str, kernel: &Handle) -> Result<Self> {
        if let Some(signature) = program.cached_signature(name) {
            return Ok(signature.clone());
        }
        let mut parameters = declared_parameters(kernel).map_err(|failure| {
            failure.during(format_args!("reading the parameters of kernel `{name}`"))
        })?;
        for parameter in &mut parameters {
            let meaning = |type_name| program.meanings()?.get(&(name.to_owned(), type_name));
            match parameter.unresolved_type().and_then(meaning).copied() {
                Some(Probed::Data(data_type)) => parameter.data_type = Some(data_type),
                Some(Probed::Sampler) => parameter.kind = Some(ParameterKind::Sampler),
                None => {}
            }
        }
        Ok(Self { name: name.to_owned(), parameters })
    }

    /// The parameters, in order.
    #[inline]
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// Whether every argument's type is checked at launch.
    ///
    /// It is not before OpenCL 1.2, for a pointer to a struct that is never defined, for a typedef
    /// that linked objects disagree on, or where a program with no source leaves a type unknown.
    /// The number of arguments and their context are checked regardless.
    pub fn is_checked(&self) -> bool {
        self.parameters
            .iter()
            .all(|parameter| parameter.kind.is_some() && !parameter.lacks_data_type())
    }
}

/// The parameters of `kernel`, with only built-in type names resolved.
pub(crate) fn declared_parameters(kernel: &Handle) -> Result<Vec<Parameter>, Failure> {
    // SAFETY: the kernel is live.
    let count: u32 =
        unsafe { query!(kernel.runtime(), clGetKernelInfo(kernel.raw(), cl::CL_KERNEL_NUM_ARGS)) }?;
    let read = |index| match Parameter::read(kernel, index) {
        Err(Failure {
            code: Code::CL_KERNEL_ARG_INFO_NOT_AVAILABLE | Code::CL_INVALID_OPERATION,
            ..
        }) => Ok(Parameter {
            index,
            name: None,
            type_name: None,
            kind: None,
            data_type: None,
            is_const: false,
            image_access: None,
        }),
        outcome => outcome,
    };
    (0..count).map(read).collect()
}

impl Parameter {
    fn read(kernel: &Handle, index: u32) -> Result<Self, Failure> {
        fn ask<T: Answer>(kernel: &Handle, index: u32, constant: u32) -> Result<T, Failure> {
            // SAFETY: the kernel is live.
            unsafe { query!(kernel.runtime(), clGetKernelArgInfo(kernel.raw(), index, constant)) }
        }

        let type_name: String = ask(kernel, index, cl::CL_KERNEL_ARG_TYPE_NAME)?;
        let qualifiers: u32 = ask(kernel, index, cl::CL_KERNEL_ARG_TYPE_QUALIFIER)?;
        let access: u32 = ask(kernel, index, cl::CL_KERNEL_ARG_ACCESS_QUALIFIER)?;
        let is_pointer = type_name.contains('*');
        let kind = match ask(kernel, index, cl::CL_KERNEL_ARG_ADDRESS_QUALIFIER)? {
            _ if qualifiers & cl::CL_KERNEL_ARG_TYPE_PIPE != 0 => ParameterKind::Pipe,
            _ if type_name == "sampler_t" => ParameterKind::Sampler,
            _ if type_name == "queue_t" => ParameterKind::Queue,
            cl::CL_KERNEL_ARG_ADDRESS_GLOBAL
                if access != cl::CL_KERNEL_ARG_ACCESS_NONE && !is_pointer =>
            {
                ParameterKind::Image
            }
            cl::CL_KERNEL_ARG_ADDRESS_GLOBAL => ParameterKind::Global,
            cl::CL_KERNEL_ARG_ADDRESS_CONSTANT => ParameterKind::Constant,
            cl::CL_KERNEL_ARG_ADDRESS_LOCAL => ParameterKind::Local,
            _ => ParameterKind::Value,
        };
        let name: String = ask(kernel, index, cl::CL_KERNEL_ARG_NAME)?;
        Ok(Self {
            index,
            name: Some(name).filter(|name| !name.is_empty()),
            kind: Some(kind),
            data_type: built_in(&base_type(&type_name)).filter(|_| kind.holds_data()),
            is_const: kind == ParameterKind::Constant
                || (kind != ParameterKind::Value && qualifiers & cl::CL_KERNEL_ARG_TYPE_CONST != 0),
            image_access: (kind == ParameterKind::Image).then_some(match access {
                cl::CL_KERNEL_ARG_ACCESS_READ_ONLY => Access::ReadOnly,
                cl::CL_KERNEL_ARG_ACCESS_WRITE_ONLY => Access::WriteOnly,
                _ => Access::ReadWrite,
            }),
            type_name: Some(type_name),
        })
    }

    /// Its name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its type as the driver spells it, such as `real*`.
    pub fn type_name(&self) -> Option<&str> {
        self.type_name.as_deref()
    }

    /// What sort of argument it takes.
    #[inline]
    pub fn kind(&self) -> Option<ParameterKind> {
        self.kind
    }

    /// The type of the value, or the type pointed to; for a pointer to an array, its elements'.
    #[inline]
    pub fn data_type(&self) -> Option<DataType> {
        self.data_type
    }

    /// Whether it is known to point to memory that the kernel does not write.
    #[inline]
    pub fn is_const(&self) -> bool {
        self.is_const
    }

    fn lacks_data_type(&self) -> bool {
        self.data_type.is_none() && self.kind.is_some_and(ParameterKind::holds_data)
    }

    /// The type that a probe must resolve, in OpenCL C.
    pub(crate) fn unresolved_type(&self) -> Option<String> {
        let spelt = self.type_name().filter(|_| self.lacks_data_type())?;
        // Some compilers leave a pointer behind its typedef.
        let hidden_pointer = self.kind != Some(ParameterKind::Value) && !spelt.contains('*');
        Some(if hidden_pointer { format!("*({spelt})0") } else { base_type(spelt) })
    }

    /// `global const float*`.
    pub(crate) fn declared_type(&self) -> String {
        let prefix = match (self.kind, self.is_const) {
            (Some(ParameterKind::Global), true) => "global const ",
            (Some(ParameterKind::Global), false) => "global ",
            (Some(ParameterKind::Constant), _) => "constant ",
            (Some(ParameterKind::Local), _) => "local ",
            _ => "",
        };
        match self.type_name() {
            // A pointer to an array comes with its qualifiers.
            Some(name) if name.contains('[') => name.to_owned(),
            Some(name) => format!("{prefix}{name}"),
            None => "?".to_owned(),
        }
    }
}

impl ParameterKind {
    fn holds_data(self) -> bool {
        matches!(self, Self::Value | Self::Global | Self::Constant | Self::Local)
    }
}

/// A type's name without its pointer, array bounds and qualifiers.
fn base_type(spelt: &str) -> String {
    const QUALIFIERS: [&str; 7] =
        ["const", "volatile", "restrict", "global", "constant", "local", "private"];
    let base = spelt.split(['*', '[']).next().unwrap_or(spelt).trim_end_matches(['(', ' ']);
    let words =
        base.split_whitespace().filter(|word| !QUALIFIERS.contains(&word.trim_start_matches("__")));
    words.collect::<Vec<_>>().join(" ")
}

fn built_in(name: &str) -> Option<DataType> {
    let name = name.replace("unsigned ", "u").replace("signed ", "");
    let name = name.strip_prefix("atomic_").unwrap_or(&name);
    DataType::numbers().chain([DataType::Void]).find(|known| known.to_string() == name)
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.declared_type())?;
        self.name().map_or(Ok(()), |name| write!(f, " {name}"))
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().map(Parameter::to_string).collect();
        write!(f, "{}({})", self.name, parameters.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn type_names_match_whole_and_in_any_spelling() {
        let resolve = |spelt| built_in(&base_type(spelt)).map(|found| found.to_string());
        for (spelt, meant) in [
            ("float*", "float"),
            ("unsigned int *", "uint"),
            ("signed char", "char"),
            ("const __global unsigned char[6]*", "uchar"),
            ("__global float4 (*)[2][3]", "float4"),
            ("atomic_uint*", "uint"),
        ] {
            assert_eq!(resolve(spelt).as_deref(), Some(meant), "{spelt}");
        }
        for spelt in ["point*", "my_float", "float5", "struct int3_pair*"] {
            assert_eq!(resolve(spelt), None, "{spelt}");
        }
    }
}
