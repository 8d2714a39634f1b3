//! Which warnings are shown, and which are errors: `-W` options and `#pragma dxc diagnostic`.

use crate::diagnostic::Severity;
use crate::source::SourceMap;
use crate::{Diagnostic, Span};

/// Warnings that DXC lacks have names that start with this, and are off until `-Whlslc`.
const OWN_GROUP: &str = "hlslc";

/// DXC's own warnings that are off by default.
const OFF_BY_DEFAULT: &[&str] = &["hlsl-legacy-literal", "unknown-pragmas", "undef"];

/// Engines do this on purpose too often for it to belong to any group.
const BY_NAME_ONLY: &str = "divergent-derivative";

/// A source that builds cleanly on Windows must do so here too, so `-WX` leaves this a warning.
pub(crate) const NONPORTABLE_INCLUDE: &str = "nonportable-include-path";

/// One instruction about the warnings in a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// `-Wno-NAME`.
    Ignore,
    /// `-WNAME`.
    Enable,
    /// `-Werror=NAME`.
    Error,
    /// `-Wno-error=NAME`.
    NoError,
    /// The pragma's `warning`: shown, and never an error.
    Warn,
}

#[derive(Clone, Debug)]
pub enum Pragma {
    Push,
    Pop,
    Set(Setting, String),
}

#[derive(Clone, Debug, Default)]
pub struct WarningOptions {
    /// `-no-warnings`.
    pub silent: bool,
    /// `-WX`.
    pub as_errors: bool,
    /// Later settings override earlier ones.
    pub settings: Vec<(Setting, String)>,
}

impl WarningOptions {
    /// Whether anything turns on a warning that is off by default, if only in places.
    pub fn may_show(&self, flag: &str, pragmas: &[(Span, Pragma)]) -> bool {
        let in_source = pragmas.iter().filter_map(|(_, pragma)| match pragma {
            Pragma::Set(how, group) => Some((how, group)),
            _ => None,
        });
        let mut settings = self.settings.iter().map(|(how, group)| (how, group)).chain(in_source);
        settings.any(|(how, group)| {
            !matches!(how, Setting::Ignore | Setting::NoError) && contains(group, flag)
        })
    }

    /// How severe a diagnostic is in the end, if it is shown at all.
    pub fn severity(
        &self,
        diagnostic: &Diagnostic,
        pragmas: &[(Span, Pragma)],
        sources: &SourceMap,
    ) -> Option<Severity> {
        let Some(flag) = diagnostic.flag else { return Some(diagnostic.severity) };
        let mut settings: Vec<_> = self.settings.iter().map(|(how, name)| (*how, name)).collect();
        let mut pushed = Vec::new();
        let place = sources.reading_order(diagnostic.span);
        for (_, pragma) in pragmas.iter().take_while(|(at, _)| sources.reading_order(*at) <= place)
        {
            match pragma {
                Pragma::Push => pushed.push(settings.len()),
                Pragma::Pop => settings.truncate(pushed.pop().unwrap_or(usize::MAX)),
                Pragma::Set(how, name) => settings.push((*how, name)),
            }
        }

        let mut shown = !is_own(flag) && !OFF_BY_DEFAULT.contains(&flag);
        let mut error = (diagnostic.severity == Severity::Error).then_some(true);
        for (how, _) in settings.into_iter().filter(|(_, group)| contains(group, flag)) {
            (shown, error) = match how {
                Setting::Ignore => (false, error),
                Setting::Enable => (true, error),
                Setting::Error => (true, Some(true)),
                Setting::NoError => (shown, Some(false)),
                Setting::Warn => (true, Some(false)),
            };
        }
        match error {
            _ if !shown => None,
            Some(true) => Some(Severity::Error),
            _ if self.silent => None,
            None if self.as_errors && flag != NONPORTABLE_INCLUDE => Some(Severity::Error),
            _ => Some(Severity::Warning),
        }
    }
}

fn is_own(flag: &str) -> bool {
    flag.starts_with(OWN_GROUP) || flag == BY_NAME_ONLY
}

fn contains(group: &str, flag: &str) -> bool {
    match group {
        _ if group == flag => true,
        "everything" => true,
        "all" => !is_own(flag),
        "conversion" => flag.ends_with("-conversion"),
        OWN_GROUP | "unused" | "parentheses" | "deprecated" | "switch" => flag.starts_with(group),
        _ => false,
    }
}
