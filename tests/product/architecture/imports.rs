//! Which of a crate's top modules refer to which.
//!
//! The top file is nobody's sibling: what it defines is open to all, and what it only imports or
//! re-exports counts as the module's that it came from.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use super::{
    source::{Module, modules_of},
    tokens::Token,
};

/// For each top module, the siblings that it refers to, with one place where it does.
pub(super) struct Imports(BTreeMap<String, BTreeMap<String, String>>);

impl Imports {
    pub(super) fn of(top_file: &Path) -> Self {
        let modules = modules_of(top_file);
        let owners = owners(&modules);
        let mut imports = BTreeMap::<_, BTreeMap<_, _>>::new();
        for module in &modules {
            let Some(from) = module.path.first() else { continue };
            for reference in references(&module.tokens) {
                let Some(name) = reference.name_in_top_file(module) else { continue };
                let named = owners.iter().filter(|(known, _)| name == "*" || name == **known);
                for (_, to) in named.filter(|(_, to)| *to != from) {
                    let place =
                        format!("{} in {}", reference.path.join("::"), module.file.display());
                    imports.entry(from.clone()).or_default().entry(to.to_string()).or_insert(place);
                }
            }
        }
        Self(imports)
    }

    /// The modules of one cycle, with the first again at the end.
    pub(super) fn cycle(&self) -> Option<Vec<&str>> {
        let mut cleared = BTreeSet::new();
        self.0.keys().find_map(|start| self.cycle_from(start, &[], &mut cleared))
    }

    fn cycle_from<'a>(
        &'a self,
        module: &'a str,
        before: &[&'a str],
        cleared: &mut BTreeSet<&'a str>,
    ) -> Option<Vec<&'a str>> {
        let trail = [before, &[module]].concat();
        if let Some(start) = before.iter().position(|it| *it == module) {
            return Some(trail[start..].to_vec());
        }
        if !cleared.insert(module) {
            return None;
        }
        self.0.get(module)?.keys().find_map(|next| self.cycle_from(next, &trail, cleared))
    }

    pub(super) fn explain(&self, cycle: &[&str]) -> String {
        let places = cycle.windows(2).map(|step| format!("\n  {}", self.0[step[0]][step[1]]));
        cycle.join(" -> ") + &places.collect::<String>()
    }
}

/// The top module that each name in the top file stands for, or comes from.
fn owners(modules: &[Module]) -> BTreeMap<&str, &str> {
    let tops = modules.iter().filter_map(|module| module.path.first());
    let mut owners: BTreeMap<_, _> = tops.map(|top| (top.as_str(), top.as_str())).collect();
    let top_file = modules.iter().find(|module| module.path.is_empty()).unwrap();
    for (at, _) in top_file.tokens.iter().enumerate().filter(|(_, token)| token.text() == "use") {
        for Reference { path, name } in read_tree(&mut &top_file.tokens[at + 1..], Vec::new()) {
            let first = path.iter().find(|segment| !["crate", "self"].contains(segment));
            if let Some(&owner) = first.and_then(|first| owners.get(first)) {
                assert_ne!(name, "*", "{} must name what it imports", top_file.file.display());
                owners.insert(name, owner);
            }
        }
    }
    owners
}

/// A path in an expression, a type or one branch of a `use`.
struct Reference<'a> {
    path: Vec<&'a str>,
    /// What a `use` would call it.
    name: &'a str,
}

impl Reference<'_> {
    /// The name that the path looks up in the crate's top file, if it goes there.
    fn name_in_top_file(&self, from: &Module) -> Option<&str> {
        let ups = self.path.iter().filter(|segment| **segment == "super").count();
        let mut names = self.path.iter().filter(|it| !["crate", "self", "super"].contains(it));
        names.next().copied().filter(|_| self.path[0] == "crate" || ups == from.path.len())
    }
}

fn references(mut tokens: &[Token]) -> Vec<Reference<'_>> {
    let mut found = Vec::new();
    while let [first, rest @ ..] = tokens {
        if ["crate", "super"].contains(&first.text()) {
            found.extend(read_tree(&mut tokens, Vec::new()));
            continue;
        }
        if let Token::Group(_, inside) = first {
            found.extend(references(inside));
        }
        tokens = rest;
    }
    found
}

/// Takes `a::{b, c::d as e}` off the front of `tokens`.
fn read_tree<'a>(tokens: &mut &'a [Token], mut path: Vec<&'a str>) -> Vec<Reference<'a>> {
    let Some(first) = tokens.split_off_first() else { return Vec::new() };
    if let Some(inside) = first.inside('{') {
        let branches = inside.split(|token| token.text() == ",");
        return branches.flat_map(|mut branch| read_tree(&mut branch, path.clone())).collect();
    }
    path.push(first.text());
    let name = match *tokens {
        [colons, rest @ ..] if colons.text() == "::" => {
            *tokens = rest;
            return read_tree(tokens, path);
        }
        [word, alias, ..] if word.text() == "as" => alias.text(),
        _ => path.iter().copied().rfind(|segment| *segment != "self").unwrap_or_default(),
    };
    vec![Reference { path, name }]
}
