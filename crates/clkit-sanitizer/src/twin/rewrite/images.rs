//! Checks the coordinates of images.

use clkit_host::message;
use clkit_lang::tree::{
    Expr, ExprKind, ImageShape, Item, Kind, Scalar, Scope, Space, StatementKind, Type, Unit,
    VariableId,
};
use rustc_hash::FxHashMap;

use super::access::Checks;
use super::objects::companion_name;
use super::pointer::Pointer;
use super::{Result, Rewriter, sequence};
use crate::twin::flows::Origin;
use crate::twin::model::{Action, Form, Memory, Part, Stored};
use crate::twin::runtime;

/// The initializer of each sampler variable.
pub(super) fn sampler_values(unit: &Unit) -> FxHashMap<VariableId, &Expr> {
    let outside = unit.items.iter().filter_map(|(item, _)| match item {
        Item::Declaration(declaration) => Some(declaration),
        Item::Function(_) => None,
    });
    let bodies = unit.functions.iter().flat_map(|function| function.body.iter().flatten());
    let inside = bodies.flat_map(|body| body.descendants()).filter_map(|it| match &it.kind {
        StatementKind::Declaration(declaration) => Some(declaration),
        _ => None,
    });
    let declarators = outside.chain(inside).flat_map(|it| &it.declarators);
    let samplers = declarators.filter(|it| unit[it.variable].ty.kind == Kind::Sampler);
    samplers.filter_map(|it| Some((it.variable, it.initializer.as_ref()?))).collect()
}

/// The runtime's flags for a sampler such as `CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST`. A kernel cannot
/// look into a sampler, and drivers give these names different values.
fn sampler_flags(value: &Expr) -> u64 {
    let mut flags = runtime::UNSAFE;
    for part in value.descendants() {
        match &part.kind {
            ExprKind::Builtin(name) if &**name == "CLK_NORMALIZED_COORDS_TRUE" => {
                flags |= runtime::NORMALIZED
            }
            ExprKind::Builtin(name)
                if &**name == "CLK_ADDRESS_NONE" || !name.starts_with("CLK_ADDRESS_") => {}
            ExprKind::Binary(..) | ExprKind::Cast(_) => {}
            _ => flags &= !runtime::UNSAFE,
        }
    }
    flags
}

impl Rewriter<'_> {
    /// An image or a sampler, with its companion.
    pub(super) fn image_or_sampler(&mut self, expr: &Expr) -> Result<Pointer> {
        let value = self.tokens(expr.span);
        let flags = match expr.kind {
            ExprKind::Variable(variable) if self.unit[variable].scope == Scope::Parameter => {
                let origins = [Origin::Holder(self.holder(variable))];
                return Ok(Pointer::new(value, companion_name(variable), &origins));
            }
            _ if matches!(expr.ty.kind, Kind::Image(_)) => {
                return Err(self.reason(expr.span, message!("an image is not given by its name")));
            }
            ExprKind::Variable(variable) => match self.samplers.get(&variable) {
                Some(initializer)
                    if initializer.span < expr.span
                        && !initializer.span.range().contains(&(expr.span.start as usize)) =>
                {
                    return Ok(Pointer { value, ..self.image_or_sampler(initializer)? });
                }
                _ => 0,
            },
            _ => sampler_flags(expr),
        };
        Ok(Pointer::new(value, format!("clkit_no_object(CLKIT_NULL, {flags})"), &[]))
    }

    pub(super) fn read_image(
        &mut self,
        name: &str,
        call: &Expr,
        arguments: &[Expr],
    ) -> Result<String> {
        let mut steps = Vec::new();
        let sampler =
            (arguments.len() == 3).then(|| self.image_or_sampler(&arguments[1])).transpose()?;
        let ends = [&arguments[0], &arguments[arguments.len() - 1]];
        let (checks, image, coordinates) =
            self.pixel(call, ends, sampler.as_ref(), None, &mut steps)?;
        let mut is_allowed = self.may_read(&checks);
        let mut read = format!("{name}({image}, {coordinates})");
        if let Some(Pointer { value, object, .. }) = sampler {
            is_allowed = format!("(({is_allowed}) || !({object}.flags & CLKIT_UNSAFE))");
            read = format!("{name}({image}, {value}, {coordinates})");
        }
        let value = self.or_zero(&is_allowed, &read, &call.ty, call.span)?;
        Ok(sequence(&steps, &value))
    }

    pub(super) fn write_image(
        &mut self,
        name: &str,
        call: &Expr,
        arguments: &[Expr],
    ) -> Result<String> {
        let scalar = match name {
            "write_imagei" => Scalar::Int,
            "write_imageui" => Scalar::UInt,
            "write_imageh" => Scalar::Half,
            _ => Scalar::Float,
        };
        // A depth image takes a scalar, and any other image widens one.
        let is_scalar = matches!(arguments[2].ty.kind, Kind::Scalar(_));
        let ty = Type::from(if is_scalar { Kind::Scalar(scalar) } else { Kind::Vector(scalar, 4) });
        let mut steps = Vec::new();
        let color = self.kept_value(&arguments[2], &ty, &mut steps)?;
        let (ends, stored) = ([&arguments[0], &arguments[1]], self.stored(&color, &ty, 1));
        let (checks, image, coordinates) =
            self.pixel(call, ends, None, Some(stored), &mut steps)?;
        steps.push(
            self.write_if_allowed(&checks, &format!("{name}({image}, {coordinates}, {color})")),
        );
        Ok(sequence(&steps, "(void)0"))
    }

    /// Adds the site of an access to a pixel. Returns its checks, the image and the coordinates.
    fn pixel(
        &mut self,
        call: &Expr,
        [image, coordinates]: [&Expr; 2],
        sampler: Option<&Pointer>,
        value: Option<Stored>,
        steps: &mut Vec<String>,
    ) -> Result<(Checks, String, String)> {
        let Kind::Image(shape) = image.ty.kind else {
            unreachable!("`Builtin::of` has seen an image")
        };
        let Pointer { value: image, object, origins, .. } = self.image_or_sampler(image)?;
        let (scalar, width) =
            coordinates.ty.components().ok_or_else(|| self.unknown_type(coordinates.span))?;
        let given = self.kept_value(coordinates, &coordinates.ty, steps)?;
        let (mut lanes, size) = (["0"; 4].map(String::from), size_of(&image, shape));
        // With a sampler, the layer is clamped.
        let count = shape.dimensions + u8::from(shape.is_array && sampler.is_none());
        for (lane, name) in lanes.iter_mut().zip(["x", "y", "z"]).take(count.into()) {
            *lane = if width == 1 { given.clone() } else { format!("{given}.{name}") };
        }
        let lanes = lanes.join(", ");
        let pixel = match sampler.filter(|_| scalar.is_float()) {
            Some(sampler) => {
                format!("clkit_sampled({}, (float4)({lanes}), {size})", sampler.object)
            }
            None => format!("(int4)({lanes})"),
        };
        let pixel = self.keep(&pixel, &Kind::Vector(Scalar::Int, 4).into(), call.span, steps)?;
        let long = Kind::Scalar(Scalar::Long).into();
        let address =
            self.keep(&format!("clkit_pixel({pixel}, {size})"), &long, call.span, steps)?;
        let site = self.model.sites.len();
        let is_unsafe =
            sampler.map_or("1".into(), |it| format!("{}.flags & CLKIT_UNSAFE", it.object));
        let inside = format!(
            "({address} >= 0 || (({is_unsafe}) && clkit_outside_image(clkit, {site}, {object}, {pixel}, {size})))"
        );
        let memory = Memory {
            action: if value.is_some() { Action::Write } else { Action::Read },
            form: Form::Pixel,
            space: Space::Global,
            object,
            origins,
            address,
            size: runtime::PIXEL_SIZE,
            alignment: runtime::PIXEL_SIZE,
            parts: Part::whole(runtime::PIXEL_SIZE),
            value,
        };
        Ok((Checks { inside, ..self.check_memory(call.span, memory) }, image, given))
    }
}

/// Code for the size of an image as an `int4`. The layers of an array are its last dimension.
fn size_of(image: &str, shape: ImageShape) -> String {
    let sides = ["width", "height", "depth"].into_iter().take(shape.dimensions.into());
    let sides = sides.chain(shape.is_array.then_some("array_size"));
    let mut sizes = Vec::from_iter(sides.map(|side| format!("(int)get_image_{side}({image})")));
    sizes.resize(4, "1".into());
    format!("(int4)({})", sizes.join(", "))
}
