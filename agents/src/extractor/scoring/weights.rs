//! What each feature is worth to each field.

use alloc::collections::BTreeMap;

use once_cell::sync::Lazy;
use serde::Deserialize;

use super::{Feature, Features, Field};

pub type Weights = BTreeMap<Field, Scale>;

pub static WEIGHTS: Lazy<Weights> = Lazy::new(|| {
    toml::from_str(include_str!("weights.toml")).expect("the built-in weights are valid")
});

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scale {
    /// A candidate that scores less is never read.
    pub floor: f32,
    /// Another value that scores within this of the best leaves the field out.
    pub margin: f32,
    /// A candidate that scores this much may contradict another reading.
    pub firm: Option<f32>,
    pub weights: BTreeMap<Feature, f32>,
}

impl Scale {
    pub fn score(&self, features: &Features) -> f32 {
        let worth = |(feature, degree): (Feature, f32)| {
            let weight = self.weights.get(&feature);
            debug_assert!(weight.is_some(), "{feature:?} has no weight");
            weight.map_or(0.0, |weight| weight * degree)
        };
        features.iter().map(worth).fold(0.0, |sum, points| sum + points)
    }
}
