//! Whether a value is the same for a whole work-group, and what operations make of that.

use crate::tree::BinaryOperator;

/// How a value varies within a work-group. Where paths meet, the greater one holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Spread {
    /// It is proven to be the same.
    Same,
    /// It follows the id of the work-item.
    ByItem,
    /// Nothing is known.
    Unknown,
}

impl Spread {
    /// The result of an operation that may hide the differences between work-items.
    pub(super) fn blurred(self) -> Self {
        if self == Self::Same { self } else { Self::Unknown }
    }

    /// The result of an operator. `right_value` is the right operand, if that is a constant.
    pub(super) fn of_operator(
        operator: BinaryOperator,
        [left, right]: [Self; 2],
        right_value: Option<i128>,
    ) -> Self {
        use BinaryOperator::*;
        let both = left.max(right);
        match (operator, right_value) {
            (Comma, _) => right,
            (Multiply, Some(0)) | (Remainder, Some(1)) => both.blurred(),
            (Add | Multiply | ShiftLeft | And | Or, _) => both,
            (BitAnd, Some(mask)) if mask & 1 == 1 => both,
            // `id / size` and `id & ~63` can be the number of the work-group.
            (Divide | ShiftRight | BitAnd | BitOr, _) => both.blurred(),
            // Two ids can cancel, as in `get_global_id(0) - get_local_id(0)`.
            _ if left.min(right) == Self::Same => both,
            _ => Self::Unknown,
        }
    }

    /// The result of a built-in function, from the greatest spread of its arguments.
    pub(super) fn of_builtin(name: &str, arguments: Self) -> Self {
        let starts_with = |prefixes: &[&str]| prefixes.iter().any(|it| name.starts_with(it));
        match name {
            "get_local_id" | "get_global_id" | "get_local_linear_id" | "get_global_linear_id" => {
                Self::ByItem
            }
            "work_group_all" | "work_group_any" | "work_group_broadcast" => Self::Same,
            _ if starts_with(&["work_group_reduce_"]) => Self::Same,
            "mad24" | "mul24" => arguments,
            _ if starts_with(&["convert_", "as_"]) => arguments,
            _ if starts_with(&["get_image_", "native_", "half_"]) => arguments.blurred(),
            _ if PURE.split(' ').any(|it| it == name) => arguments.blurred(),
            _ => Self::Unknown,
        }
    }
}

/// The built-in functions that give a work-group one result for the same arguments. A name that is
/// missing here only costs a proof.
const PURE: &str = "get_work_dim get_global_size get_global_offset get_local_size \
    get_enqueued_local_size get_num_groups get_group_id get_num_sub_groups get_max_sub_group_size \
    abs abs_diff add_sat sub_sat hadd rhadd mul_hi mad_hi mad_sat clz ctz popcount rotate upsample \
    min max clamp select bitselect any all ceil floor round rint trunc fabs fmin fmax fmod fma mad \
    sqrt rsqrt exp exp2 log log2 log10 pow pown sin cos isnan isinf isfinite";
