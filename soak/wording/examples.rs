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

impl Examples {
    pub(super) fn read(file: &Path) -> anyhow::Result<Self> {
        let lines = fs::read(file).with_context(|| format!("could not read {}", file.display()))?;
        let (mut mails, mut features, mut places) = (Vec::new(), Vec::new(), HashMap::new());
        let mut place_of = |feature: String| {
            *places.entry(feature).or_insert_with_key(|feature| {
                features.push(feature.clone());
                features.len() - 1
            })
        };
        for line in serde_json::Deserializer::from_slice(&lines).into_iter() {
            let Line { batch, hold, subject, body } =
                line.with_context(|| format!("a line of {} is not valid", file.display()))?;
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
        Ok(Self { mails, features })
    }
}
