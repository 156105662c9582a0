//! An upper bound on how large a value can be.

use std::num::Saturating;

use cel::Value;

use super::Work;

/// This much text is as much work to copy as one number.
const BYTES_PER_UNIT: Work = Saturating(16);

/// The default is a number or a truth. A map counts as a list of its keys and values.
#[derive(Clone, Default)]
pub(super) struct Shape {
    /// The most items in the value, in each of those items, and so on.
    lengths: Vec<Work>,
    /// The bytes in the longest text anywhere in it.
    text: Work,
}

impl Shape {
    pub(super) fn of(fact: &Value) -> Self {
        match fact {
            Value::String(text) => Self::text(text.len()),
            Value::List(items) => Self::list(&items.iter().map(Self::of).collect::<Vec<_>>()),
            _ => Self::default(),
        }
    }

    pub(super) fn text(bytes: usize) -> Self {
        Self { lengths: Vec::new(), text: Saturating(bytes) }
    }

    pub(super) fn list(items: &[Self]) -> Self {
        let mut list = Self::any_of(items);
        list.lengths.insert(0, Saturating(items.len()));
        list
    }

    pub(super) fn any_of(shapes: &[Self]) -> Self {
        let mut any = Self::default();
        for shape in shapes {
            any.text = any.text.max(shape.text);
            for (depth, length) in shape.lengths.iter().enumerate() {
                match any.lengths.get_mut(depth) {
                    Some(longest) => *longest = *length.max(longest),
                    None => any.lengths.push(*length),
                }
            }
        }
        any
    }

    /// The result of `+`, whether on lists, texts or numbers.
    pub(super) fn joined_to(&self, other: &Self) -> Self {
        let mut joined = Self::any_of(&[self.clone(), other.clone()]);
        joined.text = self.text + other.text;
        if let Some(length) = joined.lengths.first_mut() {
            *length = self.length() + other.length();
        }
        joined
    }

    pub(super) fn repeated(mut self, times: Work) -> Self {
        if let Some(length) = self.lengths.first_mut() {
            *length *= times;
        }
        self
    }

    pub(super) fn length(&self) -> Work {
        self.lengths.first().copied().unwrap_or_default()
    }

    pub(super) fn item(&self) -> Self {
        Self { lengths: self.lengths.iter().skip(1).copied().collect(), text: self.text }
    }

    /// The work of copying or comparing all of it.
    pub(super) fn size(&self) -> Work {
        let own = Saturating(1) + self.text_size();
        self.lengths.iter().rfold(own, |item, length| own + *length * item)
    }

    pub(super) fn text_size(&self) -> Work {
        self.text / BYTES_PER_UNIT
    }
}
