//! Compiles the vocabularies into sorted tables, so that no run of the program has to.

mod captions;
mod phrases;
mod table;
mod world;

use std::{collections::BTreeMap, env, fs, path::Path};

use anyhow::{Context, Result};

use self::{captions::Captions, table::Row, world::World};

/// Comma-separated lists, by name.
type Lists = BTreeMap<String, String>;

/// Each file of phrases, and the type of its meanings.
const LEXICONS: [(&str, &str); 7] = [
    ("accounts/find/captions", "Caption"),
    ("accounts/services", "Meaning"),
    ("extractor/withdrawn", "Cue"),
    ("extractor/wording/cues", "Cue"),
    ("extractor/wording/numbers", "u16"),
    ("proposals/cues", "Cue"),
    ("screener/orders/parts", "Part"),
];

fn main() -> Result<()> {
    for (name, meanings) in LEXICONS {
        write(name, phrases::by_meaning(name, meanings)?)?;
    }
    write("wording/vocabulary", phrases::by_language()?)?;
    write_expression("wording/languages", &phrases::LANGUAGES.len().to_string())?;
    for name in ["wording/suspicion/suppliers", "wording/suspicion/strangers"] {
        write(name, weights(name)?)?;
    }
    let world: World = toml("extractor/vocabulary/world")?;
    write("extractor/vocabulary/currencies", world.currencies())?;
    write("extractor/vocabulary/countries", world.countries())?;
    write("extractor/vocabulary/country_names", world.country_names())?;
    let captions = Captions::read(&world)?;
    write("extractor/vocabulary/terms", captions.terms())?;
    write("extractor/vocabulary/months", captions.months)?;
    write("extractor/vocabulary/weekdays", captions.weekdays)
}

fn weights(name: &str) -> Result<Vec<Row>> {
    let row = |line: &str| {
        let (feature, weight) = line.rsplit_once(' ')?;
        Some((feature.into(), format!("{:?}", weight.parse::<f32>().ok()?)))
    };
    let lines = source(&format!("{name}.txt"))?;
    lines
        .lines()
        .map(|it| row(it).with_context(|| format!("{name}: “{it}” has no weight")))
        .collect()
}

fn source(file: &str) -> Result<String> {
    println!("cargo::rerun-if-changed=src/{file}");
    fs::read_to_string(Path::new("src").join(file)).with_context(|| format!("cannot read {file}"))
}

fn toml<T: serde::de::DeserializeOwned>(name: &str) -> Result<T> {
    toml::from_str(&source(&format!("{name}.toml"))?).with_context(|| format!("in {name}.toml"))
}

fn write(name: &str, rows: impl IntoIterator<Item = Row>) -> Result<()> {
    write_expression(name, &table::expression(rows))
}

/// Where `compiled!` looks for it.
fn write_expression(name: &str, expression: &str) -> Result<()> {
    let path = Path::new(&env::var("OUT_DIR")?).join(name).with_extension("rs");
    path.parent().map(fs::create_dir_all).transpose()?;
    Ok(fs::write(path, expression)?)
}
