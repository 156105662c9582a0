//! Parts a body into the mails that it forwards, and marks the history that a reply quotes.

use super::{
    Head,
    body::Line,
    wording::{CAPTIONS, FORWARD_MARKERS, FORWARD_PREFIXES, REPLY_MARKERS, WROTE},
};
use crate::{limits, text};

/// A block of quoted headers is no longer than this many lines.
const LONGEST_BLOCK: usize = 24;
/// Nor is a caption, a marker or the line that introduces a quotation longer than these, in bytes.
const LONGEST_CAPTION: usize = 24;
const LONGEST_INTRODUCTION: usize = 300;

/// One mail's share of a body.
pub(super) struct Section {
    pub head: Head,
    pub lines: Vec<Line>,
}

/// The mail with this head, then each one that it forwards.
pub(super) fn split(head: Head, lines: Vec<Line>) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut next = Some(Section { head, lines });
    while let Some(mut section) = next {
        next = (sections.len() < limits::NESTING).then(|| section.take_forward()).flatten();
        sections.push(section);
    }
    sections
}

impl Section {
    fn take_forward(&mut self) -> Option<Self> {
        let is_forward = self.head.value("Subject").is_some_and(has_forward_prefix);
        let mut is_announced = false;
        for index in 0..self.lines.len() {
            let line = &self.lines[index];
            if line.hidden || line.text.is_empty() {
                continue;
            }
            if let Some((head, length)) = quoted_head(&self.lines[index..]) {
                if is_announced || is_forward {
                    return Some(self.cut(index, length, head));
                }
                if line.depth == 0 {
                    self.quote_from(index);
                }
                return None;
            }
            if !is_forward && line.depth == 0 && is_one_of(REPLY_MARKERS, &line.text) {
                self.quote_from(index + 1);
                return None;
            }
            if introduces_a_quotation(&line.text) {
                let mut following =
                    self.lines[index + 1..].iter().filter(|line| !line.text.is_empty());
                // Where the quotation is marked, an answer may follow it.
                if following.next().is_some_and(|next| next.depth > line.depth) {
                    self.lines[index].depth += 1;
                } else {
                    self.quote_from(index);
                }
                return None;
            }
            is_announced =
                is_one_of(FORWARD_MARKERS, &line.text) && (line.depth == 0 || is_forward);
        }
        None
    }

    /// Takes out the forward whose headers are these lines.
    fn cut(&mut self, start: usize, length: usize, head: Head) -> Self {
        let depth = self.lines[start].depth;
        let mut lines = self.lines.split_off(start + length);
        let headers = self.lines.split_off(start);
        self.lines.extend(headers.into_iter().filter(|line| line.hidden));
        lines.iter_mut().for_each(|line| line.depth = line.depth.saturating_sub(depth));
        Self { head, lines }
    }

    fn quote_from(&mut self, start: usize) {
        self.lines[start..].iter_mut().for_each(|line| line.depth += 1);
    }
}

/// After any tag of a gateway's, such as `[EXTERNAL]`.
fn has_forward_prefix(subject: &str) -> bool {
    let mut prefixes = subject.split(':').take(subject.matches(':').count().min(2)).map(|prefix| {
        prefix.trim().rsplit([' ', ']', '[', '*']).next().unwrap_or_default().to_lowercase()
    });
    let first = prefixes.find(|prefix| !prefix.starts_with("ext"));
    first.is_some_and(|prefix| FORWARD_PREFIXES.contains(&prefix.as_str()))
}

fn is_one_of(markers: &[&str], line: &str) -> bool {
    line.len() <= LONGEST_INTRODUCTION && markers.contains(&bare(line).as_str())
}

fn introduces_a_quotation(line: &str) -> bool {
    line.ends_with(':')
        && line.len() <= LONGEST_INTRODUCTION
        && line.contains(|c: char| c == '@' || c.is_ascii_digit())
        && {
            let line = bare(line);
            WROTE.iter().any(|verb| line.contains(verb))
        }
}

fn bare(text: &str) -> String {
    text::legible(text)
        .trim_matches(|c: char| c.is_whitespace() || "-_*:=—".contains(c))
        .to_lowercase()
}

/// `*Von:* Jo` gives the header's own name and its value.
fn field(line: &str) -> Option<(&'static str, &str)> {
    let (caption, value) =
        line.split_once(':').filter(|(caption, _)| caption.len() <= LONGEST_CAPTION)?;
    let caption = bare(caption);
    let (name, _) = CAPTIONS.iter().find(|(_, captions)| captions.contains(&caption.as_str()))?;
    Some((name, value.trim_start_matches('*').trim()))
}

/// The headers that these lines begin with, and how many lines they take.
fn quoted_head(lines: &[Line]) -> Option<(Head, usize)> {
    field(&lines[0].text)?;
    let mut fields: Vec<(&str, String)> = Vec::new();
    let (mut length, mut wrapped) = (0, None);
    for (line, count) in lines
        .iter()
        .take(LONGEST_BLOCK)
        .zip(1..)
        .filter(|(line, _)| !line.hidden && !line.text.is_empty())
    {
        let is_open = fields.last().is_some_and(|(_, value)| value.ends_with(['<', ',', ';']));
        match field(&line.text) {
            Some((name, _)) if fields.iter().any(|(known, _)| *known == name) => break,
            Some((name, value)) => {
                if let Some(((_, last), rest)) = fields.last_mut().zip(wrapped.take()) {
                    *last = format!("{last} {rest}");
                }
                fields.push((name, value.into()));
                length = count;
            }
            None if is_open => {
                fields.last_mut()?.1.push_str(&line.text);
                length = count;
            }
            // This continues a header only if another header follows it.
            None if wrapped.is_none() && count == length + 1 => wrapped = Some(&line.text),
            None => break,
        }
    }
    let mut head = Head::default();
    fields.iter().for_each(|(name, value)| head.add_displayed(name, value));
    // An invoice in the body has "From", "To" and "Date" as well, but no subject.
    let has_sender = !head.from.is_empty() || head.value("From").and(head.value("Date")).is_some();
    (has_sender && head.value("Subject").is_some()).then_some((head, length))
}
