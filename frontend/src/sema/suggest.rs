//! Errors for names that mean nothing, with the name that was probably meant.

use super::*;

/// Searching every visible name is slow, and a file with this many errors has a bigger problem.
const MAX_SUGGESTIONS: u32 = 50;

/// `; did you mean 'x'?` for the closest candidate, or nothing if none is close.
pub(super) fn did_you_mean<S: AsRef<str>>(
    typed: &str,
    candidates: impl IntoIterator<Item = S>,
) -> String {
    let folded = typed.to_lowercase();
    let scored = candidates.into_iter().filter_map(|candidate| {
        let text = candidate.as_ref();
        let distance = strsim::osa_distance(&folded, &text.to_lowercase());
        (text != typed && distance * 3 <= typed.len()).then(|| (distance, text.to_owned()))
    });
    scored.min().map(|(_, name)| format!("; did you mean '{name}'?")).unwrap_or_default()
}

impl Sema<'_> {
    /// Reports a name that is not in `scope`, or with none, not visible.
    pub(super) fn undeclared(
        &mut self,
        name: ast::Name,
        scope: Option<ScopeId>,
        wanted: Wanted,
    ) -> Reported {
        if self.lost_names.contains(&name.symbol) {
            return Reported;
        }
        let hint = self.correction(name.symbol, scope, wanted);
        let text = self.text(name.symbol).to_owned();
        let owner = scope.map(|it| self.scopes[it].prefix.trim_end_matches("::").to_owned());
        let message = match (owner.filter(|owner| !owner.is_empty()), wanted) {
            (Some(owner), Wanted::Type) => format!("no type named '{text}' in '{owner}'{hint}"),
            (Some(owner), _) => format!("no member named '{text}' in '{owner}'{hint}"),
            _ if text == "vk" => "the 'vk' namespace exists only with -spirv".into(),
            (None, Wanted::Type) if self.lookup(name.symbol, Wanted::Anything).is_some() => {
                format!("'{text}' is not a type")
            }
            (None, Wanted::Type) => format!("unknown type name '{text}'{hint}"),
            (None, _) => format!("use of undeclared identifier '{text}'{hint}"),
        };
        self.error(name.span, message)
    }

    fn correction(&mut self, typed: Symbol, scope: Option<ScopeId>, wanted: Wanted) -> String {
        if self.tentative.is_some() || self.suggestions >= MAX_SUGGESTIONS {
            return String::new();
        }
        self.suggestions += 1;
        let mut scopes: Vec<_> =
            scope.map_or_else(|| self.enclosing_scopes().collect(), |it| vec![it]);
        scopes.extend(scopes.clone().into_iter().flat_map(|it| self.scopes[it].imports.clone()));
        let mut entries: Vec<_> = scopes.iter().flat_map(|&it| &self.scopes[it].entries).collect();
        let mut names = Vec::new();
        if scope.is_none() {
            entries.extend(self.cx.block_names.iter().map(|(name, entity)| (name, entity)));
            names.extend(builtins::common_type_names());
            if wanted == Wanted::Anything {
                names.extend(builtins::function_names().map(String::from));
            }
            // The right name in the wrong namespace beats any other spelling.
            let mut others = self.scopes.values().filter(|it| it.entries.contains_key(&typed));
            if let Some(other) = others.find(|it| {
                !it.prefix.is_empty() && matches!(it.kind, ScopeKind::Namespace | ScopeKind::Enum)
            }) {
                return format!("; did you mean '{}{}'?", other.prefix, self.text(typed));
            }
        }
        entries.retain(|(_, entity)| wanted == Wanted::Anything || entity.is_type_or_scope());
        names.extend(entries.iter().map(|(name, _)| self.text(**name).to_owned()));
        did_you_mean(self.text(typed), names)
    }
}
