use std::collections::BTreeMap;

use super::{Form, rows};

#[test]
fn the_docs_give_each_option_its_status() {
    let mut documented = BTreeMap::new();
    for line in include_str!("../../docs/dxc-options.md").lines() {
        if let ["", names, status, ..] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] {
            let names = names.split('`').filter_map(|name| name.strip_prefix('-'));
            documented
                .extend(names.filter(|name| !name.starts_with('-')).map(|name| (name, status)));
        }
    }
    for (_, row) in rows() {
        let status = match row.form {
            Form::Harmless => "ignored",
            Form::Unsupported => "refused",
            _ => "supported",
        };
        for name in row.names() {
            assert_eq!(documented.get(name), Some(&status), "-{name} in docs/dxc-options.md");
        }
    }
    documented.retain(|&name, _| rows().all(|(_, row)| row.names().all(|known| known != name)));
    assert_eq!(documented, BTreeMap::new(), "these are documented, but there are no such options");
}
