//! The workspace's crates, as their manifests describe them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use toml::{Table, Value};

pub(super) const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// By short name: `ledger` for `countersign-ledger`, and `countersign` for the program.
pub(super) static CRATES: LazyLock<BTreeMap<String, Crate>> = LazyLock::new(|| {
    let root = Path::new(ROOT);
    let mut directories = vec![root.to_owned()];
    for member in manifest(root)["workspace"]["members"].as_array().unwrap() {
        let member = member.as_str().unwrap();
        match member.strip_suffix("/*") {
            Some(parent) => directories
                .extend(fs::read_dir(root.join(parent)).unwrap().map(|it| it.unwrap().path())),
            None => directories.push(root.join(member)),
        }
    }
    directories.iter().filter(|it| it.is_dir()).map(|it| Crate::read(it)).collect()
});

pub(super) struct Crate {
    /// The library's top file, or the program's if there is no library.
    pub(super) top_file: PathBuf,
    /// The workspace's crates that it depends on directly, outside its tests.
    pub(super) dependencies: BTreeSet<String>,
}

impl Crate {
    fn read(directory: &Path) -> (String, Self) {
        let manifest = manifest(directory);
        let mut top_file = directory.join("src/lib.rs");
        if !top_file.exists() {
            top_file = directory.join(manifest["bin"][0]["path"].as_str().unwrap());
        }
        let targets = manifest.get("target").and_then(Value::as_table).into_iter().flatten();
        let dependencies = targets
            .filter_map(|(_, target)| target.as_table())
            .chain([&manifest])
            .flat_map(|table| [table.get("dependencies"), table.get("build-dependencies")])
            .flat_map(|list| list.and_then(Value::as_table).into_iter().flatten())
            .map(|(key, entry)| entry.get("package").and_then(Value::as_str).unwrap_or(key))
            .filter_map(short_name)
            .collect();
        let name = short_name(manifest["package"]["name"].as_str().unwrap());
        (name.expect("our crates are named `countersign-…`"), Self { top_file, dependencies })
    }
}

fn short_name(package: &str) -> Option<String> {
    let short = package.strip_prefix("countersign-").unwrap_or(package);
    package.starts_with("countersign").then(|| short.to_owned())
}

fn manifest(directory: &Path) -> Table {
    toml::from_str(&fs::read_to_string(directory.join("Cargo.toml")).unwrap()).unwrap()
}
