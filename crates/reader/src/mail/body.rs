//! The lines of a body, and its links.

use std::collections::HashSet;

use countersign_domain::message::{Channel, Concealment, Place, Span};

use crate::{armour, limits, text};

const LINK_STARTS: [&str; 3] = ["https://", "http://", "www."];

#[derive(Default)]
pub(crate) struct Body {
    pub lines: Vec<Line>,
    /// Pictures and other files that are written into the text itself.
    pub files: Vec<Vec<u8>>,
    pub has_script: bool,
    /// Why some of it was not read.
    pub fault: Option<String>,
}

/// An empty line parts two paragraphs.
#[derive(Default)]
pub(crate) struct Line {
    pub text: String,
    /// How many times it has been quoted.
    pub depth: usize,
    pub hidden: bool,
    pub links: Vec<Link>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Link {
    pub url: String,
    pub label: Option<String>,
}

impl Body {
    pub(crate) fn of_text(text: &str) -> Self {
        let (lines, files) = armour::lift(text);
        let mut body = Self { files, ..Self::default() };
        for line in lines {
            let rest = line.trim_start_matches(['>', ' ']);
            let depth = line[..line.len() - rest.len()].matches('>').count();
            body.push(Line { text: rest.trim().into(), depth, ..Line::default() });
        }
        body
    }

    pub(crate) fn push(&mut self, mut line: Line) {
        if self.lines.len() >= limits::LINES {
            self.fault
                .get_or_insert_with(|| format!("it is past the limit of {} lines", limits::LINES));
            return;
        }
        if armour::begins_a_file(&line.text) {
            self.fault.get_or_insert_with(|| {
                "a file is encoded in its text in a way that cannot be read".into()
            });
        }
        let labels: HashSet<_> = line.links.iter().filter_map(|link| link.label.clone()).collect();
        let written = written_links(&line.text).into_iter().filter(|url| !labels.contains(url));
        line.links.extend(written.map(|url| Link { url, label: None }));
        self.lines.push(line);
    }

    pub(super) fn append(&mut self, other: Self) {
        self.lines.extend(other.lines);
        self.files.extend(other.files);
        self.fault = self.fault.take().or(other.fault);
    }
}

fn link_in(word: &str) -> Option<&str> {
    let lower = word.to_ascii_lowercase();
    let start = LINK_STARTS.iter().find_map(|start| lower.find(start))?;
    Some(word[start..].trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '\'', '*']))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || matches!(c, '<' | '>' | '"' | '[' | ']'))
}

fn written_links(line: &str) -> Vec<String> {
    if !line.contains('.') {
        return Vec::new();
    }
    words(&text::legible(line)).filter_map(link_in).map(Into::into).collect()
}

/// Adds the paragraphs of the plain-text alternative that say something which the shown one does not.
pub(super) fn add_differences(shown: &mut Vec<Line>, mut alternative: Vec<Line>) {
    let terms = |line: &Line| -> Vec<String> {
        let prose = words(&line.text).filter(|word| {
            link_in(word).is_none() && !word.starts_with("mailto:") && !word.starts_with("cid:")
        });
        let terms = prose.flat_map(|word| word.split(|c: char| c.is_ascii_punctuation()));
        terms.filter(|term| !term.is_empty()).map(str::to_lowercase).collect()
    };
    let said: Vec<_> = shown.iter().filter(|line| !line.hidden).flat_map(terms).collect();
    // Pairs, so that the same digits in another order count as different.
    let known: HashSet<_> = said.windows(1).chain(said.windows(2)).collect();
    let urls: HashSet<_> =
        shown.iter().flat_map(|line| &line.links).map(|link| link.url.clone()).collect();
    for paragraph in alternative.split_mut(|line| line.text.is_empty()) {
        let is_new = |line: &Line| {
            let terms = terms(line);
            terms.windows(terms.len().clamp(1, 2)).any(|pair| !known.contains(pair))
        };
        let differs = paragraph.iter().any(is_new);
        for mut line in paragraph.iter_mut().map(std::mem::take) {
            line.links.retain(|link| !urls.contains(&link.url));
            if differs {
                shown.push(line);
            } else if !line.links.is_empty() {
                shown.push(Line { text: String::new(), ..line });
            }
        }
    }
}

/// The lines that say anything, and then each link once.
pub(crate) fn spans(lines: Vec<Line>, channel: Channel) -> Vec<Span> {
    let (mut spans, mut links, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for (line, number) in lines.into_iter().zip(1..) {
        let hidden = line.hidden.then_some(Concealment::Markup);
        let fresh = line.links.into_iter().filter(|link| seen.insert((link.clone(), hidden)));
        links.extend(fresh.map(|Link { url, label }| Span {
            hidden,
            ..Span::new(url, channel, Place::Link { label })
        }));
        if !line.text.is_empty() {
            spans.push(Span {
                hidden,
                ..Span::new(
                    line.text,
                    channel,
                    Place::Body { line: number, quoted: line.depth > 0 },
                )
            });
        }
    }
    spans.append(&mut links);
    spans
}
