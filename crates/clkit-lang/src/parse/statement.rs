//! Statements.

use super::attributes::Attributes;
use super::packing::directive_words;
use super::{Parser, Result};
use crate::tree::{Declaration, Expr, Item, Statement, StatementKind};
use crate::{Span, TokenKind};

impl Parser<'_> {
    /// Reads a statement, with the directives before it that no other statement has.
    pub(super) fn statement(&mut self) -> Result<Statement> {
        let start = self.end;
        let kind = self.nested(Self::statement_kind)?;
        Ok(Statement { kind, span: self.span_from(start) })
    }

    fn inner_statement(&mut self) -> Result<Box<Statement>> {
        self.statement().map(Box::new)
    }

    fn statement_kind(&mut self) -> Result<StatementKind> {
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        let kind = match self.peek() {
            "{" => return self.scoped(Self::block),
            "if" => return self.if_statement(),
            "for" => return self.scoped(Self::for_loop),
            "while" => {
                self.advance();
                let condition = Some(self.condition()?);
                let body = self.inner_statement()?;
                return Ok(StatementKind::Loop { start: None, condition, step: None, body });
            }
            "switch" => {
                self.advance();
                return Ok(StatementKind::Switch(self.condition()?, self.inner_statement()?));
            }
            "case" => {
                self.advance();
                self.assignment()?;
                if self.eat("...") {
                    self.assignment()?;
                }
                return self.labelled().map(StatementKind::Case);
            }
            "default" => {
                self.advance();
                return self.labelled().map(StatementKind::Default);
            }
            "do" => {
                self.advance();
                let body = self.inner_statement()?;
                self.expect("`while`")?;
                StatementKind::DoWhile(body, self.condition()?)
            }
            "goto" => {
                self.advance();
                StatementKind::Goto(self.name()?.into())
            }
            "break" => self.keyword_alone(StatementKind::Break),
            "continue" => self.keyword_alone(StatementKind::Continue),
            "return" => {
                self.advance();
                StatementKind::Return(self.expression_before(";")?)
            }
            ";" => StatementKind::Empty,
            word @ ("asm" | "__asm" | "__asm__") if self.is_undeclared(word) => self.assembly()?,
            _ if self.is_at(TokenKind::Word) && self.ahead(1) == ":" => {
                return Ok(StatementKind::Label(self.advance().into(), self.labelled()?));
            }
            _ if self.is_at_declaration() => {
                return Ok(StatementKind::Declaration(match self.declaration(attributes)? {
                    Item::Declaration(declaration) => declaration,
                    Item::Function(_) => Declaration::default(),
                }));
            }
            _ => StatementKind::Expression(self.expression()?),
        };
        self.expect("`;`")?;
        Ok(kind)
    }

    fn keyword_alone(&mut self, kind: StatementKind) -> StatementKind {
        self.advance();
        kind
    }

    fn block(&mut self) -> Result<StatementKind> {
        self.advance();
        let mut statements = Vec::new();
        loop {
            while self.end < self.at && !self.is_loop_hint(self.end) {
                statements.push(self.empty(Span::at(self.end))?);
                self.end += 1;
            }
            if self.eat("}") {
                return Ok(StatementKind::Block(statements));
            }
            statements.push(self.statement()?);
        }
    }

    /// Whether the directive at this index must stay in front of the next statement. Vendors have
    /// many hints, so any pragma before a loop counts, except those known to be something else.
    fn is_loop_hint(&self, index: u32) -> bool {
        let mut words = directive_words(&self.list[index as usize]);
        matches!(self.peek(), "for" | "while" | "do" | "__attribute__")
            && words.next() == Some("pragma")
            && !matches!(words.next(), Some("OPENCL" | "STDC" | "pack"))
    }

    /// Reads a label's `:` and the statement after it.
    fn labelled(&mut self) -> Result<Box<Statement>> {
        self.expect("`:`")?;
        if self.peek() != "}" {
            return self.inner_statement();
        }
        self.empty(self.span_from(self.end)).map(Box::new)
    }

    fn empty(&mut self, span: Span) -> Result<Statement> {
        self.nested(|_| Ok(Statement { kind: StatementKind::Empty, span }))
    }

    /// Reads an expression in parentheses.
    pub(super) fn condition(&mut self) -> Result<Expr> {
        self.expect("`(`")?;
        let condition = self.expression()?;
        self.expect("`)`")?;
        Ok(condition)
    }

    fn expression_before(&mut self, end: &str) -> Result<Option<Expr>> {
        (self.peek() != end).then(|| self.expression()).transpose()
    }

    fn if_statement(&mut self) -> Result<StatementKind> {
        self.advance();
        let (condition, then) = (self.condition()?, self.inner_statement()?);
        let otherwise = self.eat("else").then(|| self.inner_statement()).transpose()?;
        Ok(StatementKind::If { condition, then, otherwise })
    }

    fn for_loop(&mut self) -> Result<StatementKind> {
        self.advance();
        self.expect("`(`")?;
        let start = (!self.eat(";")).then(|| self.inner_statement()).transpose()?;
        let condition = self.expression_before(";")?;
        self.expect("`;`")?;
        let step = self.expression_before(")")?;
        self.expect("`)`")?;
        Ok(StatementKind::Loop { start, condition, step, body: self.inner_statement()? })
    }

    fn assembly(&mut self) -> Result<StatementKind> {
        self.advance();
        while self.is_at(TokenKind::Word) {
            if self.peek() == "goto" {
                return Err(self.unsupported("`asm goto`"));
            }
            self.advance();
        }
        self.expect("`(`")?;
        let (mut outputs, mut inputs, mut changes_memory) = (Vec::new(), Vec::new(), false);
        let mut colons = 0;
        while !self.eat(")") {
            match self.peek() {
                "(" if colons == 1 => outputs.push(self.condition()?),
                "(" if colons == 2 => inputs.push(self.condition()?),
                text @ (":" | "::") => {
                    colons += text.len();
                    self.advance();
                }
                "," => _ = self.advance(),
                "[" => {
                    self.advance();
                    self.name()?;
                    self.expect("`]`")?;
                }
                _ if self.is_at(TokenKind::String) => {
                    changes_memory |= self.advance() == "\"memory\"" && colons == 3;
                }
                _ => return Err(self.expected("`)`")),
            }
        }
        Ok(StatementKind::Assembly { outputs, inputs, changes_memory })
    }
}
