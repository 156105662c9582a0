//! The demo's inbox, from `data/demo.toml`.

use std::{collections::BTreeMap, sync::LazyLock};

use jiff::{ToSpan, civil::Date};
use serde::Deserialize;

use crate::{
    Sample, buyer,
    buyer::Addressee,
    letter,
    scenario::{Labelled, Role, SCENARIOS},
    story::Story,
    supplier::{Profile, Supplier},
    world::{self, World},
};

const SEED: u64 = 1;
const PAID_EACH: usize = 6;

pub(crate) static DEMO: LazyLock<Demo> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/demo.toml")).expect("demo.toml is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Demo {
    pub(crate) supplier: BTreeMap<String, Profile>,
    mail: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    scenario: String,
    supplier: String,
    days_ago: i32,
    note: Option<String>,
    #[serde(default)]
    to_sister: bool,
}

impl Entry {
    fn labelled(&self) -> &'static Labelled {
        let labelled = SCENARIOS.iter().find(|labelled| labelled.name == self.scenario);
        labelled.expect("a scenario of scenarios.toml")
    }
}

/// Bills to a group of two companies, honest and fraudulent, dated in the weeks before `today`.
pub fn demo(today: Date) -> (World, Vec<Sample>) {
    let suppliers = DEMO.supplier.iter().enumerate().map(|(index, (key, profile))| {
        let mail = DEMO.mail.iter().find(|entry| entry.supplier == *key);
        let role = mail.map_or(Role::Ordinary, |entry| entry.labelled().scenario.supplier);
        (key, Supplier::new(SEED, index, role, profile.clone()))
    });
    let suppliers: BTreeMap<_, _> = suppliers.collect();

    let (mut samples, mut registered) = (Vec::new(), Vec::new());
    let mut orders = "order_number,vendor_id,currency,total\n".to_owned();
    for (index, entry) in DEMO.mail.iter().enumerate() {
        let mut story =
            Story::new(entry.labelled(), suppliers[&entry.supplier].clone(), index, today);
        story.sent = today - entry.days_ago.days();
        story.note.clone_from(&entry.note);
        if entry.to_sister {
            story.to = Addressee::sister();
        }
        let invoice = story.invoice();
        let (order, id, total) = (&invoice.order, &story.supplier.id, invoice.total());
        orders += &format!("{order},{id},{},{total:.2}\n", invoice.currency);
        registered.extend(story.registrations());
        samples.push(letter::sample(&story, entry.name.clone()));
    }
    let on_file = suppliers.into_values().filter(|supplier| supplier.role.is_on_file());
    let mut world = world::assemble(on_file, PAID_EACH, registered.into_iter(), today);
    world.organisation.companies.push(buyer::sister());
    (World { orders_csv: Some(orders), ..world }, samples)
}
