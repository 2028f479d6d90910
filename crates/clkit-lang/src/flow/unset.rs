//! Variables that are read before they are set.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::access::{Access, Effect, accesses};
use super::graph::{Graph, Step};
use crate::Span;
use crate::tree::{Function, Scope, Space, Unit, VariableId};

/// A read that finds no value the first time that it runs, whichever path leads to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnsetRead {
    /// The variable.
    pub variable: VariableId,
    /// The read.
    pub span: Span,
}

/// The private variables with no initializer that some path may read before they are set.
///
/// Only an assignment of the whole variable sets it. Taking its address counts as a read.
pub fn maybe_unset(unit: &Unit, function: &Function) -> BTreeSet<VariableId> {
    let uses = uses(unit, function).into_iter();
    uses.filter(|(_, paths)| paths & (UNSET | UNKNOWN) != 0).map(|(it, _)| it.variable).collect()
}

/// For each private variable that is surely read before it is set, the first such read.
pub fn unset_reads(unit: &Unit, function: &Function) -> Vec<UnsetRead> {
    let mut first = BTreeMap::new();
    for (Access { variable, effect, span, .. }, paths) in uses(unit, function) {
        if effect == Effect::Read && paths == UNSET {
            first.entry(variable).and_modify(|it: &mut Span| *it = span.min(*it)).or_insert(span);
        }
    }
    first.into_iter().map(|(variable, span)| UnsetRead { variable, span }).collect()
}

/// What the paths to a place have done to a variable. Each bit stands for some of the paths.
type Paths = u8;
const UNSET: Paths = 1;
/// It is set in part, or perhaps.
const UNKNOWN: Paths = 2;
const SET: Paths = 4;

/// Each read or escape of a private variable with no initializer.
fn uses(unit: &Unit, function: &Function) -> Vec<(Access, Paths)> {
    let Some(Ok(body)) = &function.body else { return Vec::new() };
    let graph = Graph::new(unit, body);
    let mut slots = FxHashMap::default();
    for step in graph.blocks.iter().flat_map(|block| &block.steps) {
        if let Step::Declare(it) = step
            && it.initializer.is_none()
            && unit[it.variable].scope == Scope::Block
            && unit[it.variable].ty.space == Space::Private
        {
            slots.insert(it.variable, slots.len());
        }
    }
    let tracked = |steps: &[Step]| -> Vec<(Access, usize)> {
        let all = steps.iter().flat_map(|&step| accesses(unit, step));
        all.filter_map(|it| Some((it, *slots.get(&it.variable)?))).collect()
    };
    let blocks: Vec<_> = graph.blocks.iter().map(|block| tracked(&block.steps)).collect();
    let run = |block: usize, state: &mut [Paths]| {
        blocks[block].iter().for_each(|(access, slot)| state[*slot] = after(access, state[*slot]));
        Vec::new()
    };
    let states = graph.solve(vec![UNSET; slots.len()], |a, b| a | b, run);

    let mut found = Vec::new();
    for (block, state) in blocks.iter().zip(states) {
        let Some(mut state) = state else { continue };
        for &(access, slot) in block {
            if matches!(access.effect, Effect::Read | Effect::Escape) {
                found.push((access, state[slot]));
            }
            state[slot] = after(&access, state[slot]);
        }
    }
    found
}

fn after(access: &Access, paths: Paths) -> Paths {
    match access.effect {
        Effect::Declare => UNSET,
        Effect::Read if access.is_optional => paths,
        // A path ends at its mistake. Else the `i++` of `for (int i; i < n; i++)` would hide it.
        Effect::Read => paths & !UNSET,
        Effect::Write if !access.is_optional && paths != 0 => SET,
        _ if paths & UNSET != 0 => paths & !UNSET | UNKNOWN,
        _ => paths,
    }
}
