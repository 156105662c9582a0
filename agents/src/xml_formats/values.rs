//! The values of an electronic invoice, and what a table's queries find among them.

use alloc::collections::BTreeMap;

use countersign_domain::{
    evidence::{Cited, Sources},
    message::{Place, Span},
};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{FORMATS, Format, Query};
use crate::{prelude::*, text::bytes_within};

/// So many values are searched for one that stands beside another.
const MOST_NEIGHBOURS: usize = 64;
/// A sum cites so many of its terms.
const MOST_CITED: usize = 16;
/// Keeps arithmetic on amounts far from overflow.
const LARGEST_AMOUNT: i64 = 10_i64.pow(18);

/// The values outside the invoice's lines.
pub(crate) struct Values<'a> {
    pub(crate) format: &'static Format,
    elements: Vec<Element<'a>>,
    by_path: BTreeMap<&'a str, usize>,
}

pub(crate) struct Element<'a> {
    pub(crate) span: &'a Span,
    /// As the reader gave it.
    path: &'a str,
    /// Without positions, and with `^` for the root and whatever envelope is around it.
    plain_path: String,
    /// The path as far as the root, and the root's name.
    root: (&'a str, &'a str),
}

fn steps(path: &str) -> impl Iterator<Item = (&str, &str)> {
    path.split('/').map(move |step| {
        (&path[..bytes_within(path, step).end], step.split('[').next().unwrap_or(step))
    })
}

impl<'a> Element<'a> {
    fn new(span: &'a Span, format: &Format) -> Option<Self> {
        let Place::Xml { path } = &span.place else { return None };
        let mut steps = steps(path);
        let root = steps.find(|(_, name)| format.roots.iter().any(|root| root == name))?;
        let mut plain_path = String::from("^");
        for (_, name) in steps {
            if format.lines.iter().any(|line| name.ends_with(line.as_str())) {
                return None;
            }
            plain_path.extend(["/", name]);
        }
        (!span.text.trim().is_empty()).then_some(Self { span, path, plain_path, root })
    }

    pub(crate) fn text(&self) -> &'a str {
        self.span.text.trim()
    }

    pub(crate) fn root(&self) -> &'a str {
        self.root.1
    }

    pub(crate) fn cite<T>(&self, value: T) -> Cited<T> {
        Cited::new(value, self.span.cite_part(bytes_within(&self.span.text, self.text())))
    }

    /// `2026-03-05`, with or without a zone, or `20260305`.
    pub(crate) fn date(&self) -> Option<Cited<Date>> {
        let digits: String = self.text().chars().filter(|c| *c != '-').take(8).collect();
        Some(self.cite(digits.parse().ok()?))
    }

    fn ancestor(&self, levels_out: usize) -> &'a str {
        self.path.rsplitn(levels_out + 2, '/').last().unwrap_or_default()
    }
}

impl<'a> Values<'a> {
    /// The spans under each format that they fit, the likeliest first.
    pub(crate) fn of(spans: &[&'a Span]) -> impl Iterator<Item = Self> {
        let formats = if spans.is_empty() { &[][..] } else { &FORMATS[..] };
        formats.iter().filter_map(move |format| {
            let elements: Vec<_> = spans.iter().filter_map(|it| Element::new(it, format)).collect();
            let by_path = elements.iter().enumerate().rev().map(|(at, it)| (it.path, at)).collect();
            let values = Self { format, elements, by_path };
            let is_marked = format.marks.is_empty() || values.first(&format.marks).is_some();
            (is_marked && !values.elements.is_empty()).then_some(values)
        })
    }

    /// The path of each invoice. A batch or an envelope may have several.
    pub(crate) fn bodies(&self) -> Vec<&'a str> {
        let body_of = |element: &Element<'a>| match &self.format.body {
            Some(body) => Some(steps(element.path).find(|(_, name)| name == body)?.0),
            None => Some(element.root.0),
        };
        let mut bodies: Vec<_> = self.elements.iter().filter_map(body_of).collect();
        bodies.dedup();
        bodies
    }

    pub(crate) fn all<'s>(&'s self, queries: &'s [Query]) -> impl Iterator<Item = &'s Element<'a>> {
        queries.iter().flat_map(move |query| {
            query.endings.iter().flat_map(move |ending| self.ending_in(ending, query))
        })
    }

    pub(crate) fn first<'s>(&'s self, queries: &'s [Query]) -> Option<&'s Element<'a>> {
        self.all(queries).next()
    }

    /// Those that share this one's parent, or the ancestor that a query names.
    pub(crate) fn beside<'s>(
        &'s self,
        anchor: &'s Element<'a>,
        queries: &'s [Query],
    ) -> impl Iterator<Item = &'s Element<'a>> {
        queries.iter().flat_map(move |query| {
            let within = format!("{}/", anchor.ancestor(query.levels_out));
            let from = self.by_path.range(within.as_str()..).take(MOST_NEIGHBOURS);
            let inside = from.take_while(|(path, _)| path.starts_with(&within));
            let mut inside: Vec<_> = inside.map(|(_, at)| *at).collect();
            inside.sort_unstable();
            inside.into_iter().map(|at| &self.elements[at]).filter(move |element| {
                query.endings.iter().any(|ending| self.fits(element, ending, query))
            })
        })
    }

    /// What each query finds, with the parts of a group joined.
    pub(crate) fn texts<'s>(
        &'s self,
        queries: &'s [Query],
        separator: &'s str,
    ) -> impl Iterator<Item = Cited<String>> {
        queries.iter().filter_map(move |query| {
            let parts = query.endings.iter().filter_map(|it| self.ending_in(it, query).next());
            let parts: Vec<_> = parts.collect();
            let texts = parts.iter().map(|part| part.text().split_whitespace().collect::<Vec<_>>());
            let texts: Vec<String> = texts.map(|words| words.join(" ")).collect();
            Some(Cited::new(texts.join(separator), sources_of(&parts)?))
        })
    }

    pub(crate) fn text(&self, queries: &[Query]) -> Option<Cited<String>> {
        self.texts(queries, " ").next()
    }

    pub(crate) fn date(&self, queries: &[Query]) -> Option<Cited<Date>> {
        self.all(queries).find_map(Element::date)
    }

    pub(crate) fn number_in(&self, element: &Element) -> Option<Decimal> {
        let mark = if self.format.decimal_comma { "," } else { "." };
        let number: Decimal = element.text().replace(mark, ".").parse().ok()?;
        (number.abs() < LARGEST_AMOUNT.into()).then_some(number)
    }

    /// Tax may be given a second time, in the currency of the seller's accounts.
    pub(crate) fn amount(
        &self,
        queries: &[Query],
        currency: Option<&str>,
    ) -> Option<Cited<Decimal>> {
        let is_foreign = |element: &&Element| {
            let own = self.at(&format!("{}/@currencyID", element.path));
            own.zip(currency).is_some_and(|(own, wanted)| !own.eq_ignore_ascii_case(wanted))
        };
        let terms_of = |query| {
            let found = self.all(core::slice::from_ref(query));
            let terms: Vec<_> = match query {
                Query { is_group: true, .. } => found.filter(|it| !is_foreign(it)).collect(),
                _ => found.min_by_key(is_foreign).into_iter().collect(),
            };
            (!terms.is_empty()).then_some(terms)
        };
        let terms =
            queries.iter().filter_map(terms_of).min_by_key(|terms| is_foreign(&terms[0]))?;
        let sum = terms.iter().map(|term| self.number_in(term)).sum::<Option<Decimal>>()?;
        Some(Cited::new(sum, sources_of(&terms)?))
    }

    fn ending_in<'s>(
        &'s self,
        ending: &'s str,
        query: &'s Query,
    ) -> impl Iterator<Item = &'s Element<'a>> {
        self.elements.iter().filter(move |element| self.fits(element, ending, query))
    }

    fn fits(&self, element: &Element, ending: &str, query: &Query) -> bool {
        element.plain_path.ends_with(ending)
            && query.allowed.has(element.text())
            && query.condition.as_ref().is_none_or(|(path, allowed)| {
                let path = match path.strip_prefix('^') {
                    Some(rest) => format!("{}{rest}", element.root.0),
                    None if path.starts_with('@') => format!("{}/{path}", element.path),
                    None => format!("{}/{path}", element.ancestor(0)),
                };
                self.at(&path).is_some_and(|value| allowed.has(value))
            })
    }

    fn at(&self, path: &str) -> Option<&'a str> {
        self.by_path.get(path).map(|at| self.elements[*at].text())
    }
}

fn sources_of(elements: &[&Element]) -> Option<Sources> {
    let cited = elements.iter().take(MOST_CITED).map(|element| element.cite(()).sources);
    cited.reduce(Sources::and)
}
