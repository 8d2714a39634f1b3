//! Which functions the linked module defines, and under which names.

use hlslc_frontend::options::Stage;

use super::entries::Entry;
use super::{Linker, Result, Symbol};
use crate::ir::Value;
use crate::linkage::unmangle;

#[derive(Clone)]
pub struct Root<'a> {
    pub name: String,
    pub symbol: Symbol,
    pub entry: Option<Entry<'a>>,
}

impl<'a> Linker<'a> {
    pub fn roots(&self) -> Result<Vec<Root<'a>>> {
        let mut all = self.offered();
        let options = &self.options;
        if options.stage != Stage::Library {
            let name = &options.entry_point;
            all.retain(|root| root.entry.is_some() && unmangle(&root.name) == name);
            let stage = all.first().and_then(|root| root.entry?.stage());
            let stage =
                stage.ok_or_else(|| format!("no library has an entry point named '{name}'"))?;
            if stage != options.stage {
                let (is, wanted) = (stage.name(), options.stage.name());
                return Err(format!(
                    "'{name}' is a {is} shader, but the profile is for {wanted} shaders"
                ));
            }
        } else if options.library.shaders_only {
            all.retain(|root| root.entry.is_some());
        } else if !options.library.exports.is_empty() {
            let selected = options.library.exports.iter().map(|item| select(&all, item));
            all = selected.collect::<Result<Vec<_>>>()?.concat();
        }
        for (at, root) in all.iter().enumerate() {
            if let Some(earlier) = all[..at].iter().find(|earlier| earlier.name == root.name) {
                return Err(self.defined_twice(&root.name, earlier.symbol, root.symbol));
            }
        }
        Ok(all)
    }

    /// Every entry point and exported function. A patch-constant function goes with its shader.
    fn offered(&self) -> Vec<Root<'a>> {
        let mut roots = Vec::new();
        for (library, contents) in self.libraries.iter().enumerate() {
            let entries: Vec<_> = contents.entry_points().map(Entry).collect();
            for (function, defined) in contents.code.functions.iter() {
                let value = Some(Value::Function(function));
                if defined.body.is_some() && entries.iter().all(|it| it.patch_function() != value) {
                    let entry = entries.iter().find(|entry| entry.function() == value).copied();
                    roots.push(Root {
                        name: defined.name.clone(),
                        symbol: Symbol { library, function },
                        entry,
                    });
                }
            }
        }
        roots
    }
}

/// What one item of `-exports` names: `name`, or `name,clone=internal`.
fn select<'a>(all: &[Root<'a>], item: &str) -> Result<Vec<Root<'a>>> {
    let (public, internal) = item.split_once('=').unwrap_or((item, item));
    let named = all.iter().filter(|root| unmangle(&root.name) == internal);
    let renamed =
        |root: &Root<'a>, name| Root { name: root.name.replacen(internal, name, 1), ..*root };
    let roots: Vec<_> =
        named.flat_map(|root| public.split(',').map(|name| renamed(root, name))).collect();
    match roots.is_empty() {
        true => Err(format!("-exports names '{internal}', but no library defines it")),
        false => Ok(roots),
    }
}
