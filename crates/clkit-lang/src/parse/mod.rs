//! The parser. It descends recursively, never goes back, and types each expression as it makes it.

mod attributes;
mod cursor;
mod declaration;
mod declarator;
mod depth;
mod enumeration;
mod expression;
mod function;
mod initializer;
mod literal;
mod packing;
mod postfix;
mod record;
mod scopes;
mod specifiers;
mod statement;
#[cfg(test)]
mod tests;
mod typing;

use rustc_hash::FxHashMap;

use crate::tree::{Declaration, Item, RecordId, Unit};
use crate::{Error, Language, Span, Token, Tokens};
pub use depth::{MAX_DEPTH, with_stack};

type Result<T> = std::result::Result<T, Error>;

/// Makes the typed tree of a preprocessed text.
///
/// An error inside a function stays in its [`body`](crate::tree::Function::body).
pub fn parse(tokens: Tokens) -> Result<Unit> {
    // The parser borrows names from this copy while it changes the unit.
    let list = tokens.list.clone();
    let mut parser = Parser {
        list: &list,
        at: 0,
        end: 0,
        depth: depth::Depth::default(),
        language: tokens.language,
        scopes: scopes::Scopes::default(),
        overloads: FxHashMap::default(),
        packing: packing::Packing::new(&list),
        record_depths: FxHashMap::default(),
        unit: Unit {
            tokens,
            items: Vec::new(),
            functions: Vec::new(),
            variables: Vec::new(),
            records: Vec::new(),
        },
    };
    with_stack(|| parser.items())?;
    Ok(parser.unit)
}

struct Parser<'t> {
    list: &'t [Token],
    /// The index of the next token that is not a directive.
    at: u32,
    /// The index after the last token that was read. From here to `at`, all are directives.
    end: u32,
    depth: depth::Depth,
    language: Language,
    scopes: scopes::Scopes<'t>,
    /// The different functions that have each name.
    overloads: FxHashMap<&'t str, Vec<function::Overload>>,
    packing: packing::Packing,
    /// How many levels of members and elements each complete record has.
    record_depths: FxHashMap<RecordId, usize>,
    unit: Unit,
}

impl Parser<'_> {
    fn items(&mut self) -> Result<()> {
        self.move_to(0);
        loop {
            let start = self.at;
            let directives = (self.end..start)
                .map(|index| (Item::Declaration(Declaration::default()), Span::at(index)));
            self.unit.items.extend(directives);
            if self.token().is_none() {
                self.link_definitions();
                return Ok(());
            }
            let item = self.declaration(attributes::Attributes::default())?;
            self.unit.items.push((item, self.span_from(start)));
        }
    }
}
