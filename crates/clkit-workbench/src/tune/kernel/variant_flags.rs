//! Turns the flags of `tune` into the flags that launch one variant.

use std::ffi::OsStr;

use clkit_host::message;
use clkit_host::output::Failure;

use super::flag_text::{FlagText, Piece};
use super::scope::{Formula, Scope};
use crate::launch::{LaunchFlags, NamedValue, Sizes};
use crate::tune::request::KernelFlags;
use crate::tune::search::Space;

pub(super) struct VariantFlags {
    scope: Scope,
    conditions: Vec<Formula>,
    /// The values of `--global`, `--local` and `--offset`.
    sizes: [Option<FlagText>; 3],
    arguments: Vec<FlagText>,
    expectations: Vec<FlagText>,
    /// The flags that are the same for every variant.
    fixed: LaunchFlags,
}

impl VariantFlags {
    pub(super) fn new(file: &OsStr, flags: &KernelFlags) -> Result<Self, Failure> {
        let scope = Scope::new(flags)?;
        let conditions = flags.conditions.iter().map(|it| scope.formula("--where", it));
        let sizes = |flag, text: &Option<String>, minimum| {
            text.as_ref().map(|text| FlagText::of_sizes(&scope, flag, text, minimum)).transpose()
        };
        let values = |flag, all: &[NamedValue]| -> Result<Vec<_>, Failure> {
            all.iter()
                .map(|it| FlagText::of_value(&scope, &format!("{flag} {}", it.name), &it.value))
                .collect()
        };
        let sizes = [
            sizes("--global", &flags.global, 1)?,
            sizes("--local", &flags.local, 1)?,
            sizes("--offset", &flags.offset, 0)?,
        ];
        // In a list of sizes, every second piece is a comma.
        let counts: Vec<_> = sizes.iter().flatten().map(|it| it.0.len().div_ceil(2)).collect();
        if counts.iter().any(|&count| count != counts[0] || count > 3) {
            let message = message!(
                "--global, --local and --offset take one to three sizes, and each as many"
            );
            let help = message!("write them as in --global 1024,768 --local X,Y");
            return Err(Failure::new(message, help).misuse());
        }
        Ok(Self {
            conditions: conditions.collect::<Result<_, _>>()?,
            sizes,
            arguments: values("--arg", &flags.data.arguments)?,
            expectations: values("--expect", &flags.data.expect)?,
            scope,
            fixed: LaunchFlags {
                file: file.to_owned(),
                kernel: flags.name.clone(),
                replay: flags.replay.clone(),
                global: None,
                local: None,
                offset: None,
                data: flags.data.clone(),
                repeat: Some(1),
                sanitize: Default::default(),
                compiler: flags.compiler.clone(),
            },
        })
    }

    /// The variants that `--where` allows. Fails if there are none, or if one has an invalid size.
    pub(super) fn space(&self) -> Result<Space, Failure> {
        let texts = self.sizes.iter().flatten().chain(&self.arguments).chain(&self.expectations);
        let pieces: Vec<_> = texts.flat_map(|it| &it.0).collect();
        let space = Space::new(self.scope.parameters.clone(), |point| {
            for condition in &self.conditions {
                if self.scope.value(condition, point, i64::MIN)? == 0 {
                    return Ok(false);
                }
            }
            for piece in &pieces {
                if let Piece::Formula { formula, minimum } = piece {
                    self.scope.value(formula, point, *minimum)?;
                }
            }
            Ok(true)
        })?;
        if space.len() == 0 {
            let help = message!("loosen it, or give other values");
            return Err(Failure::new(message!("--where allows no variant"), help).misuse());
        }
        Ok(space)
    }

    pub(super) fn for_variant(&self, point: &[usize]) -> Result<LaunchFlags, Failure> {
        let mut flags = self.fixed.clone();
        for (parameter, &at) in self.scope.parameters.iter().zip(point) {
            flags.compiler.options.define(&parameter.name, &parameter.values[at]);
        }
        let LaunchFlags { global, local, offset, data, .. } = &mut flags;
        for (sizes, text) in [global, local, offset].into_iter().zip(&self.sizes) {
            let Some(text) = text else { continue };
            let parsed = Sizes::parse(&text.for_variant(&self.scope, point)?);
            let too_large =
                |problem| Failure::new(problem, message!("give smaller sizes")).misuse();
            *sizes = Some(parsed.map_err(too_large)?);
        }
        let texts = self.arguments.iter().chain(&self.expectations);
        for (named, text) in data.arguments.iter_mut().chain(&mut data.expect).zip(texts) {
            named.value = text.for_variant(&self.scope, point)?;
        }
        flags.completed()
    }

    /// The names in `--arg` and `--expect` whose values may be valid for only some variants.
    pub(super) fn names_with_varying_values(&self) -> impl Iterator<Item = &str> {
        let all = self.fixed.data.arguments.iter().chain(&self.fixed.data.expect);
        all.filter(|it| self.scope.may_depend_on_variant(&it.value)).map(|it| &*it.name)
    }

    /// The flags that define the macros, as they were given to `tune`.
    pub(super) fn macro_flags(&self) -> Vec<String> {
        let each = self.scope.parameters.iter();
        let each =
            each.flat_map(|it| ["--param".into(), format!("{}={}", it.name, it.values.join(","))]);
        self.fixed.compiler.words().into_iter().chain(each).collect()
    }

    /// The flags of `run` for this variant: its macros, its sizes, and the arguments that vary.
    pub(super) fn run_flags(&self, point: &[usize]) -> Result<Vec<String>, Failure> {
        let mut pairs = Vec::new();
        for (parameter, &at) in self.scope.parameters.iter().zip(point) {
            pairs.push(["-D".into(), format!("{}={}", parameter.name, parameter.values[at])]);
        }
        for (flag, text) in ["--global", "--local", "--offset"].into_iter().zip(&self.sizes) {
            if let Some(text) = text {
                pairs.push([flag.into(), text.for_variant(&self.scope, point)?]);
            }
        }
        for (NamedValue { name, value }, text) in
            self.fixed.data.arguments.iter().zip(&self.arguments)
        {
            let own_value = text.for_variant(&self.scope, point)?;
            if own_value != *value {
                pairs.push(["--arg".into(), format!("{name}={own_value}")]);
            }
        }
        Ok(pairs.into_flattened())
    }
}
