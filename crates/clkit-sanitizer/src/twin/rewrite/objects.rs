//! Gives objects to variables and arguments, and companions to pointers.

use clkit_host::message;
use clkit_lang::Span;
use clkit_lang::tree::{Kind, Scope, Space, Type, Variable, VariableId};

use super::{Result, Rewriter};
use crate::twin::flows::{Holder, Origin};
use crate::twin::model::{Object, ObjectId, Storage};

pub(super) const NULL_OBJECT: &str = "clkit_no_object(CLKIT_NULL, 0)";
pub(super) const UNKNOWN_OBJECT: &str = "clkit_no_object(CLKIT_UNKNOWN, 0)";

pub(super) fn companion_name(variable: VariableId) -> String {
    format!("clkit_of{}", variable.0)
}

/// Code for the number in a pointer to `space`.
pub(super) fn address(pointer: &str, space: Space) -> String {
    match space {
        Space::Constant => format!("CLKIT_CONSTANT_ADDRESS({pointer})"),
        _ => format!("CLKIT_ADDRESS({pointer})"),
    }
}

/// Code for an object that begins where `pointer` points.
pub(super) fn object_at(id: ObjectId, pointer: &str, space: Space) -> String {
    format!("clkit_object{}({})", id.0, address(pointer, space))
}

impl Rewriter<'_> {
    /// The variable that names the object of a pointer variable, if it can have one.
    pub(super) fn companion(&self, variable: VariableId) -> Option<String> {
        let Variable { ty, scope, .. } = &self.unit[variable];
        let has_one = matches!(ty.kind, Kind::Pointer(_))
            && ty.space == Space::Private
            && *scope != Scope::Program
            && !self.function.in_memory.contains(&variable);
        has_one.then(|| companion_name(variable))
    }

    pub(super) fn holder(&self, variable: VariableId) -> Holder {
        Holder::Variable(self.unit_index, variable)
    }

    /// Notes that a pointer goes where no companion can follow it.
    pub(super) fn escape(&mut self, origins: &[Origin]) {
        self.model.flows.add(Holder::Escaped, origins);
    }

    fn add_object(&mut self, object: Object) -> ObjectId {
        self.model.objects.push(object);
        ObjectId(self.model.objects.len() - 1)
    }

    /// The sizes of the elements of an array or of a pointer's target, from the outermost.
    fn strides(&self, ty: &Type) -> Vec<u64> {
        let elements = std::iter::successors(ty.target(), |it| match &it.kind {
            Kind::Array(element, _) => Some(element),
            _ => None,
        });
        elements.map(|element| self.unit.size_of(element).unwrap_or(1).max(1)).collect()
    }

    fn variable_object(&self, name: &str, ty: &Type, storage: Storage) -> Object {
        let is_array = matches!(ty.kind, Kind::Array(..));
        let strides = if is_array { self.strides(ty) } else { Vec::new() };
        Object { name: name.into(), space: ty.space, storage, strides }
    }

    /// The object of a variable that is used at `span`.
    pub(super) fn object_of(&mut self, variable: VariableId, span: Span) -> Result<ObjectId> {
        let Variable { name, ty, scope, .. } = &self.unit[variable];
        if *scope == Scope::Program && ty.space == Space::Global && !ty.is_const {
            // The twin is another program, so it would have its own copy.
            let what = message!("`{name}` is a global variable of the program", name);
            return Err(self.reason(span, what));
        }
        Ok(self.declared_object(variable, false))
    }

    fn declared_object(&mut self, variable: VariableId, can_be_listed: bool) -> ObjectId {
        let Variable { name, ty, .. } = &self.unit[variable];
        if !self.objects.contains_key(&variable) {
            let size = self.unit.size_of(ty);
            let storage = Storage::Variable { size, starts_unset: false, can_be_listed };
            let id = self.add_object(self.variable_object(name, ty, storage));
            self.objects.insert(variable, id);
        }
        self.objects[&variable]
    }

    /// The object of a literal, or of another value that has no name.
    pub(super) fn unnamed_object(&mut self, ty: &Type, span: Span) -> ObjectId {
        let size = self.unit.size_of(ty);
        let storage = Storage::Variable { size, starts_unset: false, can_be_listed: false };
        self.add_object(self.variable_object(&self.quote(span), ty, storage))
    }

    /// Whether each access to a variable must update or check a shadow.
    pub(super) fn is_followed(&self, variable: VariableId) -> bool {
        let ty = &self.unit[variable].ty;
        (ty.space == Space::Local || self.function.maybe_unset.contains(&variable))
            && self.unit.size_of(ty).is_some()
    }

    /// Declares the marks that show which parts of a private variable are set.
    pub(super) fn declare_marks(&mut self, variable: VariableId, is_set: bool) {
        if self.is_followed(variable) && self.unit[variable].ty.space == Space::Private {
            let id = self.declared_object(variable, false);
            if let Storage::Variable { starts_unset, .. } = &mut self.model.objects[id.0].storage {
                *starts_unset = true;
            }
            self.temporaries += &format!("clkit_declare{} ", id.0);
            if is_set {
                self.temporaries += &format!("clkit_fill{}(CLKIT_SET); ", id.0);
            }
        }
    }

    /// The statement that lists a new variable, in case a pointer to it loses its companion.
    pub(super) fn listing(&mut self, variable: VariableId) -> String {
        let Variable { name, ty, scope, .. } = &self.unit[variable];
        let may_be_pointed_to = matches!(ty.kind, Kind::Array(..) | Kind::Record(_))
            || self.function.in_memory.contains(&variable);
        if !may_be_pointed_to || *scope == Scope::Program || name.is_empty() {
            return String::new();
        }
        let id = self.declared_object(variable, true);
        if let Storage::Variable { can_be_listed, .. } = &mut self.model.objects[id.0].storage {
            *can_be_listed = true;
        }
        format!("clkit_list{}({}) ", id.0, object_at(id, &format!("&{name}"), ty.space))
    }

    /// The statements that give a parameter of the kernel its companion.
    pub(super) fn kernel_parameter(&mut self, position: usize, parameter: VariableId) -> String {
        let Variable { name, ty, .. } = &self.unit[parameter];
        let companion = companion_name(parameter);
        let (space, storage, pointer) = match &ty.kind {
            Kind::Pointer(target) => (target.space, Storage::Argument(position), &**name),
            Kind::Image(_) => (Space::Global, Storage::Image(position), "0"),
            Kind::Sampler => {
                return format!(
                    "clkit_object {companion} = clkit_sampler_argument(clkit, {position});\n"
                );
            }
            _ => return String::new(),
        };
        let id = self.add_object(Object {
            name: name.clone(),
            space,
            storage,
            strides: self.strides(ty),
        });
        self.model.flows.add(self.holder(parameter), &[Origin::Object(id)]);
        let object = object_at(id, pointer, space);
        format!("clkit_object {companion} = {object}; clkit_list{}({companion})\n", id.0)
    }
}
