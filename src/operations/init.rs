//! The first files of an installation. Each is made only where there is none.

use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use countersign_ledger::key_file;
use countersign_store::Location;

use crate::config;

const TEMPLATE: &str = include_str!("countersign.toml");

pub(crate) enum Placed {
    Written(PathBuf),
    Kept(PathBuf),
}

pub(crate) fn configuration(location: &Location, in_use: Option<&Path>) -> anyhow::Result<Placed> {
    if let Some(path) = in_use {
        return Ok(Placed::Kept(path.to_owned()));
    }
    location.make_directory()?;
    let path = location.directory.join(config::FILE_NAME);
    let written = File::create_new(&path).and_then(|mut file| file.write_all(TEMPLATE.as_bytes()));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    Ok(Placed::Written(path))
}

pub(crate) fn key(location: &Location) -> anyhow::Result<Placed> {
    let path = location.key_file();
    if path.exists() {
        return Ok(Placed::Kept(path));
    }
    let orphaned = location.sqlite_file().exists();
    ensure!(!orphaned, "the store's key, {}, is missing: restore it from a backup", path.display());
    location.make_directory()?;
    key_file::create(location).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(Placed::Written(path))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    #[test]
    fn every_setting_that_the_template_offers_exists() {
        let is_setting = |line: &&str| !line.is_empty() && !line.starts_with(' ');
        let lines = TEMPLATE.lines().map(|line| line.trim_start_matches('#'));
        let config = Config::parse(&lines.filter(is_setting).collect::<Vec<_>>().join("\n"));
        assert!(config.unwrap().database.url.is_some());
        assert!(Config::parse(TEMPLATE).unwrap().database.url.is_none());
    }
}
