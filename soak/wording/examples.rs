//! Reads example mails into the features that the agents would weigh.

use std::{collections::HashMap, fs, path::Path, sync::Arc};

use anyhow::Context;
use countersign_agents::suspicion;
use countersign_corpus::builder;
use countersign_domain::case::Case;
use countersign_reader::Options;
use serde::Deserialize;

#[derive(Deserialize)]
struct Line {
    /// The mails of one batch were written together, and so are left out together.
    batch: String,
    hold: bool,
    subject: String,
    body: String,
}

pub(super) struct Example {
    pub(super) batch: String,
    pub(super) hold: bool,
    /// Each sentence's features, by their places in [`Examples::features`].
    pub(super) sentences: Vec<Vec<usize>>,
}

pub(super) struct Examples {
    pub(super) mails: Vec<Example>,
    pub(super) features: Vec<String>,
}

fn lines(folder: &Path, writers: &str) -> anyhow::Result<Vec<Line>> {
    let file = folder.join(format!("{writers}.jsonl"));
    let json = fs::read(&file).with_context(|| format!("could not read {}", file.display()))?;
    let lines: Result<_, _> = serde_json::Deserializer::from_slice(&json).into_iter().collect();
    lines.with_context(|| format!("a line of {} is not valid", file.display()))
}

impl Examples {
    /// Suppliers send newsletters and notices too, which are as harmless as a stranger's.
    pub(super) fn of_suppliers(folder: &Path) -> anyhow::Result<Self> {
        let harmless = lines(folder, "strangers")?.into_iter().filter(|line| !line.hold);
        Ok(Self::of(lines(folder, "suppliers")?.into_iter().chain(harmless)))
    }

    pub(super) fn of_strangers(folder: &Path) -> anyhow::Result<Self> {
        lines(folder, "strangers").map(Self::of)
    }

    fn of(lines: impl IntoIterator<Item = Line>) -> Self {
        let (mut mails, mut features, mut places) = (Vec::new(), Vec::new(), HashMap::new());
        let mut place_of = |feature: String| {
            *places.entry(feature).or_insert_with_key(|feature| {
                features.push(feature.clone());
                features.len() - 1
            })
        };
        for Line { batch, hold, subject, body } in lines {
            let mail =
                builder::Mail::sent_by("writer@outside.example").subject(&subject).body(&body);
            let case = Case {
                message: Arc::new(countersign_reader::read(&mail.bytes(), &Options { ocr: false })),
                organisation: Arc::default(),
                today: Default::default(),
                trusted_authserv: Vec::new(),
            };
            let sentences = suspicion::features(&case).into_iter();
            let sentences =
                sentences.map(|it| it.into_iter().map(&mut place_of).collect()).collect();
            mails.push(Example { batch, hold, sentences });
        }
        Self { mails, features }
    }
}
