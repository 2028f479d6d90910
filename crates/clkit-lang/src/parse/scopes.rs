//! What each name means at the place that is being read.

use rustc_hash::FxHashMap;

use super::Parser;
use crate::tree::{Type, VariableId};

#[derive(Clone)]
pub(super) enum Symbol {
    Variable(VariableId),
    Function,
    /// Its value, if that is known, and its type.
    Enumerator(Option<i128>, Type),
    /// A typedef or a tag.
    Type(Type),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Name<'t> {
    Plain(&'t str),
    /// A name after `struct`, `union` or `enum`.
    Tag(&'t str),
}

/// A symbol, with the level of the scope that declares it.
type Entry = (Symbol, usize);

#[derive(Default)]
pub(super) struct Scopes<'t> {
    visible: FxHashMap<Name<'t>, Entry>,
    /// What each declaration has replaced. The end of its scope puts that back.
    hidden: Vec<(Name<'t>, Option<Entry>)>,
    level: usize,
}

impl<'t> Scopes<'t> {
    pub(super) fn declare(&mut self, name: Name<'t>, symbol: Symbol) {
        let hidden = self.visible.insert(name, (symbol, self.level));
        self.hidden.push((name, hidden));
    }

    pub(super) fn find(&self, name: Name<'t>) -> Option<&Symbol> {
        self.visible.get(&name).map(|(symbol, _)| symbol)
    }

    pub(super) fn find_in_innermost(&self, name: Name<'t>) -> Option<&Symbol> {
        self.visible.get(&name).filter(|(_, level)| *level == self.level).map(|(symbol, _)| symbol)
    }

    pub(super) fn is_outermost(&self) -> bool {
        self.level == 0
    }
}

impl Parser<'_> {
    /// Reads something in a scope of its own.
    pub(super) fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.scopes.hidden.len();
        self.scopes.level += 1;
        let result = read(self);
        self.scopes.level -= 1;
        for (name, hidden) in self.scopes.hidden.drain(before..).rev() {
            match hidden {
                Some(entry) => self.scopes.visible.insert(name, entry),
                None => self.scopes.visible.remove(&name),
            };
        }
        result
    }
}
