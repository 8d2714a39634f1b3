//! Finds the option that an argument spells.

use hlslc_frontend::source::describe_lookalike;

use super::rows;
use super::table::{Form, Row};

/// The longer names that DXC lets a value follow with nothing between.
const JOINED: [&str; 6] = [
    "denorm",
    "force-rootsig-ver",
    "getprivate",
    "setprivate",
    "setrootsignature",
    "verifyrootsignature",
];

pub(super) struct Found<'a> {
    pub section: &'static str,
    pub row: &'static Row,
    pub name: &'static str,
    /// Those that the same argument holds.
    pub values: Vec<&'a str>,
}

/// The option with the longest name that the argument starts with, or `None` for a file.
pub(super) fn find(argument: &str) -> Result<Option<Found<'_>>, String> {
    let is_file = || std::path::Path::new(argument).exists();
    let slashed = argument.starts_with('/');
    let Some(text) = ["--", "-", "/"].iter().find_map(|prefix| argument.strip_prefix(prefix))
    else {
        let lookalike = argument.chars().next().and_then(describe_lookalike).filter(|_| !is_file());
        return lookalike
            .map_or(Ok(None), |lookalike| Err(format!("in '{argument}': {lookalike}")));
    };
    if text.is_empty() || (slashed && is_file()) {
        return Ok(None);
    }
    let candidates = rows().filter(|(_, row)| row.may_start(text));
    let matches = candidates.flat_map(|(section, row)| {
        row.names().filter_map(move |name| {
            let values = values_after(name, row, text)?;
            Some((name.len(), Found { section, row, name, values }))
        })
    });
    match matches.max_by_key(|&(length, _)| length) {
        Some((_, found)) => Ok(Some(found)),
        None if slashed && text.contains(['/', '.']) => Ok(None),
        // A refused option is known by its name, whatever its value.
        None if let Some((name, _)) = argument.split_once('=')
            && let Ok(Some(found)) = find(name)
            && matches!(found.row.form, Form::Unsupported) =>
        {
            Ok(Some(found))
        }
        None => Err(format!("unknown option '{argument}'{}", hint(text))),
    }
}

/// The values that follow a name, if the text spells it. `_` and `-` count as the same.
fn values_after<'a>(name: &str, row: &Row, text: &'a str) -> Option<Vec<&'a str>> {
    let (start, rest) = text.split_at_checked(name.len())?;
    let is_alike = |(a, b): (u8, u8)| a == b || b"-_".contains(&a) && b"-_".contains(&b);
    start.bytes().zip(name.bytes()).all(is_alike).then_some(())?;
    let arity = row.arity();
    let joins = name.len() <= 2 && name != "o" || JOINED.contains(&name);
    let values = match (rest.strip_prefix(' '), arity) {
        _ if rest.trim_ascii().is_empty() => Vec::new(),
        (Some(value), 1) => vec![value.trim_ascii_start()],
        (Some(values), _) => values.split_ascii_whitespace().collect(),
        (None, 1) => vec![rest.strip_prefix('=').or(joins.then_some(rest))?],
        (None, _) => return None,
    };
    (values.len() <= arity).then_some(values)
}

fn hint(text: &str) -> String {
    if let Some(lookalike) = text.chars().find_map(describe_lookalike) {
        return format!(": {lookalike}");
    }
    let given = text.split(['=', ' ']).next().unwrap_or(text).to_lowercase();
    let distance = |name: &str| strsim::osa_distance(&name.to_lowercase(), &given);
    let nearest = rows().flat_map(|(_, row)| row.names()).min_by_key(|name| distance(name));
    let close = nearest.filter(|name| distance(name) <= given.len().div_ceil(3));
    close.map(|name| format!("; did you mean '-{name}'?")).unwrap_or_default()
}
