//! The control-flow graph of a function.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::tree::{Declarator, Expr, Statement, StatementKind, Unit};
use crate::with_stack;

/// The block where a function begins.
const ENTRY: usize = 0;
/// The block that every `return` leads to.
const EXIT: usize = 1;

/// One thing that a block does.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Declare(&'a Declarator),
    Evaluate(&'a Expr),
    /// Inline assembly writes this lvalue, and may read it first.
    Output(&'a Expr),
    Return(&'a Expr),
    /// The value that chooses the next block.
    Branch(&'a Expr),
}

/// Steps that always run together.
#[derive(Default)]
pub(super) struct Block<'a> {
    pub(super) steps: Vec<Step<'a>>,
    next: Vec<usize>,
}

/// The blocks of a function. A constant condition has only the edge that it takes.
pub(super) struct Graph<'a> {
    pub(super) blocks: Vec<Block<'a>>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(unit: &'a Unit, body: &'a Statement) -> Self {
        let blocks = vec![Block::default(), Block::default()];
        let mut builder = Builder { unit, blocks, current: ENTRY, labels: FxHashMap::default() };
        builder.add(body, Targets::default());
        builder.enter(EXIT);
        Self { blocks: builder.blocks }
    }

    /// Finds the state at the start of each block that can run. A state has one value for each
    /// variable. `run` takes a state through a block, and returns other blocks to run again.
    pub(super) fn solve<T: Copy + PartialEq>(
        &self,
        entry: Vec<T>,
        join: impl Fn(T, T) -> T,
        mut run: impl FnMut(usize, &mut [T]) -> Vec<usize>,
    ) -> Vec<Option<Vec<T>>> {
        let mut states = vec![None; self.blocks.len()];
        states[ENTRY] = Some(entry);
        let mut waiting = BTreeSet::from([ENTRY]);
        while let Some(block) = waiting.pop_first() {
            let Some(mut state) = states[block].clone() else { continue };
            waiting.extend(run(block, &mut state));
            for &next in &self.blocks[block].next {
                let joined = match &states[next] {
                    Some(old) => old.iter().zip(&state).map(|(&a, &b)| join(a, b)).collect(),
                    None => state.clone(),
                };
                if states[next].as_ref() != Some(&joined) {
                    states[next] = Some(joined);
                    waiting.insert(next);
                }
            }
        }
        states
    }

    /// For each block, the first block where all its paths meet again: its immediate postdominator.
    pub(super) fn meeting_points(&self) -> Vec<Option<usize>> {
        let mut previous = vec![Vec::new(); self.blocks.len()];
        for (index, block) in self.blocks.iter().enumerate() {
            block.next.iter().for_each(|&next| previous[next].push(index));
        }
        // A search backwards from the exit finishes a block before each of its postdominators.
        let (mut order, mut rank) = (Vec::new(), vec![0; self.blocks.len()]);
        let mut is_seen = vec![false; self.blocks.len()];
        let mut stack = vec![EXIT];
        while let Some(&block) = stack.last() {
            is_seen[block] = true;
            match previous[block].pop() {
                Some(before) if is_seen[before] => {}
                Some(before) => stack.push(before),
                None => {
                    rank[block] = order.len();
                    order.extend(stack.pop());
                }
            }
        }
        let mut points = vec![None; self.blocks.len()];
        points[EXIT] = Some(EXIT);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &block in order.iter().rev().skip(1) {
                let known = self.blocks[block].next.iter().filter(|&&it| points[it].is_some());
                let point = known.copied().reduce(|mut a, mut b| {
                    while a != b {
                        let earlier = if rank[a] < rank[b] { &mut a } else { &mut b };
                        *earlier = points[*earlier].unwrap_or(EXIT);
                    }
                    a
                });
                has_changed |= std::mem::replace(&mut points[block], point) != point;
            }
        }
        points
    }

    /// The blocks that can run after `branch`, and before `end`.
    pub(super) fn between(&self, branch: usize, end: Option<usize>) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        let mut stack = self.blocks[branch].next.clone();
        while let Some(block) = stack.pop() {
            if Some(block) != end && found.insert(block) {
                stack.extend(&self.blocks[block].next);
            }
        }
        found
    }
}

/// The blocks that the statements around this one let it jump to, or from.
#[derive(Clone, Copy, Default)]
struct Targets {
    on_break: Option<usize>,
    on_continue: Option<usize>,
    switch: Option<usize>,
}

struct Builder<'a> {
    unit: &'a Unit,
    blocks: Vec<Block<'a>>,
    current: usize,
    labels: FxHashMap<&'a str, usize>,
}

impl<'a> Builder<'a> {
    fn add(&mut self, statement: &'a Statement, targets: Targets) {
        use StatementKind::*;
        with_stack(|| match &statement.kind {
            Empty => {}
            Expression(value) => self.push(Step::Evaluate(value)),
            Declaration(it) => it.declarators.iter().for_each(|it| self.push(Step::Declare(it))),
            Block(list) => list.iter().for_each(|it| self.add(it, targets)),
            If { condition, then, otherwise } => {
                let [yes, no, end] = self.new_blocks();
                self.branch(condition, yes, no);
                self.current = yes;
                self.add(then, targets);
                self.enter(end);
                self.current = no;
                otherwise.iter().for_each(|it| self.add(it, targets));
                self.enter(end);
            }
            Loop { start, condition, step, body } => {
                start.iter().for_each(|it| self.add(it, targets));
                let [head, inside, tail, end] = self.new_blocks();
                self.enter(head);
                match condition {
                    Some(condition) => self.branch(condition, inside, end),
                    None => self.enter(inside),
                }
                self.current = inside;
                self.add(body, Targets { on_break: Some(end), on_continue: Some(tail), ..targets });
                self.enter(tail);
                step.iter().for_each(|it| self.push(Step::Evaluate(it)));
                self.enter(head);
                self.current = end;
            }
            DoWhile(body, condition) => {
                let [head, tail, end] = self.new_blocks();
                self.enter(head);
                self.add(body, Targets { on_break: Some(end), on_continue: Some(tail), ..targets });
                self.enter(tail);
                self.branch(condition, head, end);
                self.current = end;
            }
            Switch(value, body) => {
                self.push(Step::Branch(value));
                let [before_cases, end] = self.new_blocks();
                let switch = std::mem::replace(&mut self.current, before_cases);
                if !has_default(body) {
                    self.blocks[switch].next.push(end);
                }
                self.add(body, Targets { on_break: Some(end), switch: Some(switch), ..targets });
                self.enter(end);
            }
            Case(body) | Default(body) => {
                let [case] = self.new_blocks();
                targets.switch.iter().for_each(|&switch| self.blocks[switch].next.push(case));
                self.enter(case);
                self.add(body, targets);
            }
            Label(name, body) => {
                let label = self.label(name);
                self.enter(label);
                self.add(body, targets);
            }
            Goto(name) => {
                let label = self.label(name);
                self.jump(Some(label));
            }
            Break => self.jump(targets.on_break),
            Continue => self.jump(targets.on_continue),
            Return(value) => {
                value.iter().for_each(|it| self.push(Step::Return(it)));
                self.jump(Some(EXIT));
            }
            Assembly { outputs, inputs, .. } => {
                inputs.iter().for_each(|it| self.push(Step::Evaluate(it)));
                outputs.iter().for_each(|it| self.push(Step::Output(it)));
            }
        })
    }

    fn new_blocks<const N: usize>(&mut self) -> [usize; N] {
        std::array::from_fn(|_| {
            self.blocks.push(Block::default());
            self.blocks.len() - 1
        })
    }

    fn label(&mut self, name: &'a str) -> usize {
        let [unused] = self.new_blocks();
        *self.labels.entry(name).or_insert(unused)
    }

    fn push(&mut self, step: Step<'a>) {
        self.blocks[self.current].steps.push(step);
    }

    fn enter(&mut self, block: usize) {
        self.blocks[self.current].next.push(block);
        self.current = block;
    }

    /// What follows a jump is in a block that nothing leads to.
    fn jump(&mut self, target: Option<usize>) {
        self.enter(target.unwrap_or(EXIT));
        [self.current] = self.new_blocks();
    }

    fn branch(&mut self, condition: &'a Expr, yes: usize, no: usize) {
        let (step, next) = match super::access::truth(self.unit, condition) {
            Some(holds) => (Step::Evaluate(condition), vec![if holds { yes } else { no }]),
            None => (Step::Branch(condition), vec![yes, no]),
        };
        self.push(step);
        self.blocks[self.current].next = next;
    }
}

fn has_default(statement: &Statement) -> bool {
    with_stack(|| match statement.kind {
        StatementKind::Default(_) => true,
        StatementKind::Switch(..) => false,
        _ => statement.children().into_iter().any(has_default),
    })
}
