//! A team's past mail, from folders and mbox files.

use std::{
    fs,
    fs::File,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, ensure};
use countersign_inboxes::Limits;
use countersign_reader::messages_of_mbox;
use jiff::Timestamp;
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use super::batch::{Age, Input, read_within};

pub(super) struct Archive {
    /// Oldest first.
    pub(super) mails: Vec<Input>,
    /// An mbox is split into files here, so that it need not fit in memory.
    spool: TempDir,
}

impl Archive {
    pub(super) fn gather(paths: &[PathBuf], limits: &Limits) -> anyhow::Result<Self> {
        let mut archive = Self { mails: Vec::new(), spool: tempfile::tempdir()? };
        for entry in paths.iter().flat_map(|path| walk(path)) {
            // Its message has the cause in it already.
            let entry = entry.map_err(|error| anyhow!("{error}"))?;
            if entry.file_type().is_file() {
                let added = archive.add(entry.path(), limits);
                added.with_context(|| format!("cannot read {}", entry.path().display()))?;
            }
        }
        ensure!(!archive.mails.is_empty(), "there is no mail there");
        archive.mails.sort_by_key(|mail| mail.age);
        Ok(archive)
    }

    fn add(&mut self, path: &Path, limits: &Limits) -> anyhow::Result<()> {
        let mut file = BufReader::new(File::open(path)?);
        if !file.fill_buf()?.starts_with(b"From ") {
            let age = read_within(path, limits).map_or(Age::Undated, |mail| age_of(&mail));
            self.mails.push(Input::new(path, age));
            return Ok(());
        }
        for (mail, number) in messages_of_mbox(file).zip(1..) {
            let (mail, spooled) = (mail?, self.spool.path().join(self.mails.len().to_string()));
            fs::write(&spooled, &mail)?;
            let name = format!("{}#{number}", path.display());
            self.mails.push(Input { name, path: spooled, age: age_of(&mail) });
        }
        Ok(())
    }
}

fn walk(path: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> + use<> {
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
}

fn age_of(mail: &[u8]) -> Age {
    let headers = mail_parser::MessageParser::default().parse_headers(mail);
    let sent = headers.and_then(|it| Timestamp::from_second(it.date()?.to_timestamp()).ok());
    sent.map_or(Age::Undated, Age::SentAt)
}
