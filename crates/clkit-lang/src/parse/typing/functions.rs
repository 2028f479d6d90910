//! The results of the built-in functions.

use super::names::{named_number, named_type, width};
use super::operators::truth;
use super::overloads::{Choice, choose, scalar_rank};
use super::{integer, number};
use crate::Language;
use crate::tree::Scalar::{
    self, Char, Double, Float, Half, Int, Long, Short, UChar, UInt, ULong, UShort,
};
use crate::tree::{Expr, Kind, Space, Type};

/// How the type of a result is found.
enum Rule<'a> {
    /// It is the built-in type with this name.
    Named(&'a str),
    Fixed(Kind),
    /// The first arguments, as many as the number says, choose among overloads for these scalars
    /// and their vectors. The function turns the chosen component and width into the result.
    Generic(&'static [Scalar], usize, fn(Scalar, u8) -> Kind),
    /// It is what the first argument points to.
    Atomic,
    /// It is what the second argument points to.
    Stored,
    /// It is a vector with this width, of what the second argument points to.
    Load(u8),
    /// It is the first argument's type, unless some drivers would promote that.
    Collective,
    /// It has the components of the first argument, and the width of the last.
    Shuffle,
    /// It is the argument, as a pointer into this space.
    ToSpace(Space),
    /// It is a pixel of the image, with this component.
    Pixel(Scalar),
    /// It is a vector that has room for the image's dimensions.
    ImageSize,
}

const FLOATS: &[Scalar] = &[Float, Double, Half];
const INTEGERS: &[Scalar] = &[Int, UInt, Long, ULong, Char, UChar, Short, UShort];
const NUMBERS: &[Scalar] =
    &[Int, UInt, Long, ULong, Char, UChar, Short, UShort, Float, Double, Half];

pub(super) fn is_function(name: &str) -> bool {
    rule(name).is_some()
}

/// The type of a call of a function that the text does not declare.
pub(in crate::parse) fn builtin_result(name: &str, arguments: &[Expr], language: Language) -> Type {
    rule(name).and_then(|rule| apply(rule, arguments, language)).unwrap_or_default()
}

fn rule(name: &str) -> Option<Rule<'_>> {
    use Rule::*;
    Some(match name {
        "get_global_id"
        | "get_global_size"
        | "get_global_offset"
        | "get_global_linear_id"
        | "get_local_id"
        | "get_local_size"
        | "get_local_linear_id"
        | "get_group_id"
        | "get_num_groups"
        | "get_enqueued_local_size"
        | "get_image_array_size" => Named("size_t"),
        "get_work_dim"
        | "get_sub_group_id"
        | "get_sub_group_size"
        | "get_sub_group_local_id"
        | "get_max_sub_group_size"
        | "get_num_sub_groups"
        | "get_enqueued_num_sub_groups" => Named("uint"),
        "barrier" | "work_group_barrier" | "sub_group_barrier" | "mem_fence" | "read_mem_fence"
        | "write_mem_fence" | "wait_group_events" | "prefetch" | "write_imagef"
        | "write_imagei" | "write_imageui" | "write_imageh" => Named("void"),
        "printf"
        | "any"
        | "all"
        | "work_group_any"
        | "work_group_all"
        | "sub_group_any"
        | "sub_group_all"
        | "sub_group_elect"
        | "get_image_width"
        | "get_image_height"
        | "get_image_depth"
        | "get_image_channel_order"
        | "get_image_channel_data_type" => Named("int"),
        "async_work_group_copy" | "async_work_group_strided_copy" => Named("event_t"),
        "get_fence" => Named("cl_mem_fence_flags"),
        "sub_group_ballot" => Named("uint4"),

        "acos" | "acosh" | "acospi" | "asin" | "asinh" | "asinpi" | "atan" | "atanh" | "atanpi"
        | "cbrt" | "ceil" | "cos" | "cosh" | "cospi" | "degrees" | "erf" | "erfc" | "exp"
        | "exp2" | "exp10" | "expm1" | "fabs" | "floor" | "frexp" | "ldexp" | "lgamma"
        | "lgamma_r" | "log" | "log2" | "log10" | "log1p" | "logb" | "pown" | "radians"
        | "rint" | "rootn" | "round" | "rsqrt" | "sign" | "sin" | "sinh" | "sinpi" | "sqrt"
        | "tan" | "tanh" | "tanpi" | "tgamma" | "trunc" | "normalize" => Generic(FLOATS, 1, number),
        "atan2" | "atan2pi" | "copysign" | "cross" | "fdim" | "fmax" | "fmin" | "fmod"
        | "hypot" | "maxmag" | "minmag" | "pow" | "powr" | "remquo" | "step" | "nextafter"
        | "remainder" => Generic(FLOATS, 2, number),
        "fma" | "mad" | "mix" | "smoothstep" => Generic(FLOATS, 3, number),
        "fract" | "modf" | "sincos" => Stored,
        "fast_normalize" => Generic(FLOATS, 1, only_float),
        "fast_length" | "fast_distance" => Generic(FLOATS, 2, |scalar, _| only_float(scalar, 1)),
        "dot" | "length" | "distance" => Generic(FLOATS, 2, |scalar, _| Kind::Scalar(scalar)),
        "ilogb" => Generic(FLOATS, 1, |_, width| number(Int, width)),
        "nan" => Generic(&[UInt, ULong, UShort], 1, |code, width| {
            let float = FLOATS.iter().find(|float| float.size() == code.size());
            float.map(|float| number(*float, width)).unwrap_or_default()
        }),
        "isequal" | "isnotequal" | "isgreater" | "isgreaterequal" | "isless" | "islessequal"
        | "islessgreater" | "isfinite" | "isinf" | "isnan" | "isnormal" | "isordered"
        | "isunordered" | "signbit" => {
            Generic(FLOATS, 2, |scalar, width| truth(&number(scalar, width), &Kind::Bool))
        }

        "add_sat" | "sub_sat" | "hadd" | "rhadd" | "clz" | "ctz" | "mad_hi" | "mad_sat"
        | "mul_hi" | "rotate" | "popcount" => Generic(INTEGERS, 3, number),
        "mul24" | "mad24" => Generic(&[Int, UInt], 3, number),
        "abs" | "abs_diff" => {
            Generic(INTEGERS, 2, |scalar, width| number(integer(scalar.size(), true), width))
        }
        "upsample" => Generic(INTEGERS, 1, |high, width| {
            number(integer(high.size() * 2, high.is_unsigned()), width)
        }),
        "min" | "max" | "clamp" | "bitselect" => Generic(NUMBERS, 3, number),
        "select" => Generic(NUMBERS, 2, number),
        "shuffle" | "shuffle2" => Shuffle,

        "to_global" => ToSpace(Space::Global),
        "to_local" => ToSpace(Space::Local),
        "to_private" => ToSpace(Space::Private),
        "read_imagef" => Pixel(Float),
        "read_imageh" => Pixel(Half),
        "read_imagei" => Pixel(Int),
        "read_imageui" => Pixel(UInt),
        "get_image_dim" => ImageSize,
        _ => return family_rule(name),
    })
}

/// The rule for a name that is made of parts, such as `convert_int4_sat`.
fn family_rule(name: &str) -> Option<Rule<'_>> {
    let (family, rest) = name.split_once('_').unwrap_or((name, ""));
    let operation = rest.strip_suffix("_explicit").unwrap_or(rest);
    Some(match (family, operation) {
        ("convert", _) => Rule::Fixed(named_number(rest.split('_').next()?)?),
        ("as", "size_t" | "ptrdiff_t" | "intptr_t" | "uintptr_t") => Rule::Named(rest),
        ("as", _) => Rule::Fixed(named_number(rest)?),
        (
            "native" | "half",
            "cos" | "divide" | "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" | "powr"
            | "recip" | "rsqrt" | "sin" | "sqrt" | "tan",
        ) => Rule::Generic(FLOATS, 2, only_float),
        ("atomic", "init" | "store" | "flag_clear" | "work_item_fence") => Rule::Named("void"),
        ("atomic", "compare_exchange_strong" | "compare_exchange_weak" | "flag_test_and_set") => {
            Rule::Named("bool")
        }
        (
            "atomic" | "atom",
            "add" | "sub" | "xchg" | "inc" | "dec" | "cmpxchg" | "min" | "max" | "and" | "or"
            | "xor" | "load" | "exchange",
        ) => Rule::Atomic,
        ("atomic", _) if rest.starts_with("fetch_") => Rule::Atomic,
        ("work" | "sub" | "intel", _) => {
            let operation = rest.trim_start_matches("sub_").strip_prefix("group_")?;
            let operation = operation.trim_start_matches("non_uniform_");
            let kinds = ["broadcast", "reduce_", "scan_", "shuffle"];
            let is_known = kinds.iter().any(|it| operation.starts_with(it));
            (is_known && !operation.contains("logical")).then_some(Rule::Collective)?
        }
        ("vload" | "vloada", _) if !rest.is_empty() => {
            Rule::Fixed(number(Float, width(rest.strip_prefix("half")?)?))
        }
        ("vstore" | "vstorea", _) if rest.starts_with("half") => Rule::Named("void"),
        _ => match name.strip_prefix("vload") {
            Some(digits) => Rule::Load(width(digits).filter(|width| *width > 1)?),
            None => width(name.strip_prefix("vstore")?).map(|_| Rule::Named("void"))?,
        },
    })
}

/// The result of a function that only some drivers have for `half` and `double`.
fn only_float(scalar: Scalar, width: u8) -> Kind {
    if scalar == Float { number(scalar, width) } else { Kind::Unknown }
}

fn apply(rule: Rule<'_>, arguments: &[Expr], language: Language) -> Option<Type> {
    let argument = |index: usize| arguments.get(index).map(|it| &it.ty);
    let image = || match argument(0)?.kind {
        Kind::Image(shape) => Some(shape),
        _ => None,
    };
    let kind = match rule {
        Rule::Named(name) => return named_type(name, language),
        Rule::Fixed(kind) => kind,
        Rule::Generic(scalars, count, result) => {
            let (scalar, width) = overload(scalars, arguments, count)?;
            result(scalar, width)
        }
        Rule::Atomic => match argument(0)?.target()?.kind {
            Kind::Scalar(it) | Kind::Atomic(it) if it.size() >= 4 => Kind::Scalar(it),
            _ => return None,
        },
        Rule::Stored => {
            let (scalar, width) = argument(1)?.target()?.components()?;
            scalar.is_float().then(|| number(scalar, width))?
        }
        Rule::Load(width) => match argument(1)?.target()?.kind {
            Kind::Scalar(scalar) => Kind::Vector(scalar, width),
            _ => return None,
        },
        Rule::Collective => {
            let (scalar, width) = argument(0)?.components()?;
            (scalar.size() >= 4 || scalar.is_float() || width > 1).then(|| number(scalar, width))?
        }
        Rule::Shuffle => match (&argument(0)?.kind, &arguments.last()?.ty.kind) {
            (Kind::Vector(scalar, _), Kind::Vector(_, width)) => Kind::Vector(*scalar, *width),
            _ => return None,
        },
        Rule::ToSpace(space) => Type::pointer(argument(0)?.target()?.clone().placed(space)).kind,
        Rule::Pixel(scalar) => number(scalar, if image()?.is_depth { 1 } else { 4 }),
        Rule::ImageSize => Kind::Vector(Int, if image()?.dimensions == 3 { 4 } else { 2 }),
    };
    Some(kind.into())
}

/// The component and the width of the overload that the first `count` arguments choose.
fn overload(scalars: &[Scalar], arguments: &[Expr], count: usize) -> Option<(Scalar, u8)> {
    let is_vector = |it: &&Expr| matches!(it.ty.kind, Kind::Vector(..));
    let (choosing, others) = arguments.split_at(count.min(arguments.len()));
    if let Some(vector) = choosing.iter().find(is_vector) {
        return vector.ty.components().filter(|(scalar, _)| scalars.contains(scalar));
    }
    if others.iter().any(|it| is_vector(&it)) {
        return None;
    }
    let candidates = scalars.iter().filter_map(|scalar| {
        let ranks = choosing.iter().map(|it| scalar_rank(&it.ty.kind, *scalar));
        Some((*scalar, ranks.collect::<Option<_>>()?))
    });
    match choose(candidates.collect()) {
        Choice::Best { candidate, .. } => Some((candidate, 1)),
        Choice::None | Choice::Ambiguous => None,
    }
}
