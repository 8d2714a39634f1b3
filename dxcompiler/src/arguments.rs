//! `IDxcCompilerArgs`, and the argument list that the older interfaces' parameters stand for.

use crate::com::{
    Address, Array, Class, Define, Interface, Narrow, Outcome, Shared, Wide, WideChar, interface,
    wide,
};
use crate::ids;

#[derive(Default)]
pub struct Arguments(Shared<List>);

#[derive(Default)]
struct List {
    strings: Vec<Vec<WideChar>>,
    addresses: Vec<Address>,
}

impl Class for Arguments {
    const INTERFACES: &[Interface<Self>] = &[interface!(
        [ids::COMPILER_ARGS]
        Self::all, Self::count, Self::add_wide, Self::add_utf8, Self::add_defines,
    )];
}

impl Arguments {
    pub fn add(&self, arguments: impl IntoIterator<Item = String>) -> Outcome {
        let mut list = self.0.lock();
        for string in arguments.into_iter().map(|argument| wide(&argument)) {
            list.addresses.push(Address::of(&string));
            list.strings.push(string);
        }
        Ok(())
    }

    fn all(&self) -> Address {
        Address::of(&self.0.lock().addresses)
    }

    fn count(&self) -> u32 {
        self.0.lock().strings.len() as u32
    }

    fn add_wide(&self, arguments: Array<Wide>, count: u32) -> Outcome {
        self.add(arguments.strings(count))
    }

    fn add_utf8(&self, arguments: Array<Narrow>, count: u32) -> Outcome {
        let strings = arguments.get(count as usize).iter().filter_map(Narrow::get);
        self.add(strings.map(|string| string.to_string_lossy().into()))
    }

    fn add_defines(&self, defines: Array<Define>, count: u32) -> Outcome {
        self.add(spell(defines.get(count as usize)))
    }
}

fn spell(defines: &[Define]) -> impl Iterator<Item = String> {
    defines.iter().flat_map(|define| {
        let value = define.value.get().map(|value| format!("={value}")).unwrap_or_default();
        ["-D".into(), define.name.get().unwrap_or_default() + &value]
    })
}

/// An entry point or profile that is given apart replaces any among the arguments.
pub fn build(
    [source_name, entry_point, profile]: [Option<String>; 3],
    arguments: Vec<String>,
    defines: &[Define],
) -> Vec<String> {
    let apart = [("E", entry_point), ("T", profile)].into_iter();
    let apart: Vec<_> =
        apart.filter_map(|(name, it)| Some((name, it.filter(|it| !it.is_empty())?))).collect();
    let mut all = Vec::from_iter(source_name);
    all.extend(apart.iter().flat_map(|(name, value)| [format!("-{name}"), value.clone()]));
    let mut rest = arguments.into_iter();
    while let Some(argument) = rest.next() {
        let joined = |(name, _): &(&str, _)| {
            // A path may start as an option does.
            argument
                .strip_prefix(['-', '/'])?
                .strip_prefix(name)
                .filter(|it| !it.contains(['/', '.']))
        };
        match apart.iter().find_map(joined) {
            Some("") => _ = rest.next(),
            Some(_) => {}
            None => all.push(argument),
        }
    }
    all.extend(spell(defines));
    all
}
