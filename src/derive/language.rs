//! A model with its rules, and what has been derived from them so far.

use super::aliases::Aliases;
use super::permute::{Permutation, Permutations, Permuter, TYPE_NAMES, largest_type};
use super::table::Table;
use crate::base::{Diagnostic, Result, limits};
use crate::def::{Group, Intrinsic, Model, OverloadId, Ty};
use crate::output::plan::Subject;
use crate::rules::{self, Call, Rule, Rules};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

pub struct Language {
    pub name: String,
    pub model: Model,
    pub rules: Arc<Rules>,
    aliases: OnceLock<Aliases>,
    table: OnceLock<Table>,
    permutations: Vec<OnceLock<Result<Permutations>>>,
    permuted: AtomicU64,
}

impl Language {
    pub fn new(name: &str, model: Model, rules: Arc<Rules>) -> Self {
        let permutations = model.overloads.iter().map(|_| OnceLock::new()).collect();
        Self {
            name: name.into(),
            model,
            rules,
            aliases: OnceLock::new(),
            table: OnceLock::new(),
            permutations,
            permuted: 0.into(),
        }
    }

    pub fn aliases(&self) -> &Aliases {
        self.aliases.get_or_init(|| Aliases::new(&self.model, &self.rules))
    }

    /// `ty` with every alias replaced by what it stands for. Matchers and template parameters stay.
    pub fn expand_aliases(&self, ty: &Ty) -> Ty {
        self.aliases().expand(ty)
    }

    pub fn table(&self) -> &Table {
        self.table.get_or_init(|| Table::build(&self.model, &self.rules.table))
    }

    /// Counts first, and refuses to enumerate past the limits.
    pub fn permutations(&self, id: OverloadId) -> Result<&Permutations> {
        let permutations = self.permutations[id.0 as usize].get_or_init(|| {
            let permuter = Permuter::new(&self.model, &self.rules, id);
            let count = permuter.count();
            let before = self
                .permuted
                .fetch_add(count.min(limits::PERMUTATIONS_PER_OVERLOAD), Ordering::Relaxed);
            self.check_count(id, count, before)?;
            permuter.run()
        });
        permutations.as_ref().map_err(Clone::clone)
    }

    /// Refuses at once if permuting all of `overloads` would pass the limits.
    pub fn check_counts(&self, overloads: impl IntoIterator<Item = OverloadId>) -> Result<()> {
        overloads.into_iter().try_fold(0, |before, id| {
            let count = Permuter::new(&self.model, &self.rules, id).count();
            self.check_count(id, count, before).map(|()| before + count)
        })?;
        Ok(())
    }

    fn check_count(&self, id: OverloadId, count: u64, before: u64) -> Result<()> {
        use limits::{PERMUTATIONS_PER_FILE, PERMUTATIONS_PER_OVERLOAD};
        let name = &self.model[id].decl.name;
        let problem = if largest_type(&self.model[id]) > TYPE_NAMES {
            let message = format!(
                "a type in this overload of `{}` has over {TYPE_NAMES} names, with its constraints written out",
                name.text()
            );
            return Err(Diagnostic::error(message).at(name).into());
        } else if count > PERMUTATIONS_PER_OVERLOAD {
            let count = if count == u64::MAX { "countless".into() } else { count.to_string() };
            format!("has {count} permutations; the limit is {PERMUTATIONS_PER_OVERLOAD}")
        } else if before + count > PERMUTATIONS_PER_FILE {
            format!("takes the file past the limit of {PERMUTATIONS_PER_FILE} permutations")
        } else {
            return Ok(());
        };
        let error =
            Diagnostic::error(format!("this overload of `{}` {problem}", name.text())).at(name);
        Err(error
            .help("constrain its template parameters, or leave it out with an `[omit]` rule")
            .into())
    }

    pub fn parameter_names(&self) -> Vec<&crate::def::Name> {
        self.model.parameter_names(self.rules.table.further_parameter_names.as_deref())
    }

    /// What a test of `permutation` is about.
    pub fn subject(&self, permutation: &Permutation) -> Subject {
        let declared_at = self.model[permutation.overload].decl.name.clone();
        Subject { signature: permutation.signature.clone(), declared_at }
    }

    /// The overloads of functions, by function: those that get tests.
    pub fn builtin_overloads(&self) -> impl Iterator<Item = OverloadId> {
        self.overloads_of(Group::Builtins)
    }

    /// The overloads of functions, operators or constructors, by name. All can be permuted.
    pub fn overloads_of(&self, group: Group) -> impl Iterator<Item = OverloadId> {
        self.model.group(group).flat_map(|intrinsic| intrinsic.overloads.iter().copied())
    }

    pub fn members<'a>(
        &'a self,
        group: &'a Rule<rules::Group>,
    ) -> impl Iterator<Item = &'a Intrinsic> {
        let matches = |&id: &OverloadId| {
            group.body.when.matches(Call::declared(&self.model[id]), &self.rules)
        };
        self.model
            .group(Group::Builtins)
            .filter(move |builtin| builtin.overloads.iter().any(matches))
    }
}
