//! Lays HTML out as lines, keeping what is shown apart from what is hidden.

use std::cell::RefCell;

use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
    states::RawKind,
};
use mail_parser::decoders::base64::base64_decode;

use super::{
    body::{Body, Line, Link},
    css::{self, Element, StyleSheet, attribute},
};
use crate::{limits, text};

const BLOCKS: [&str; 27] = [
    "address",
    "article",
    "blockquote",
    "center",
    "dd",
    "div",
    "dl",
    "dt",
    "footer",
    "form",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "li",
    "main",
    "ol",
    "p",
    "pre",
    "section",
    "table",
    "title",
    "ul",
];
const EMPTY: [&str; 11] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "wbr"];
/// Elements whose content is not for people.
const CODE: [&str; 3] = ["script", "style", "xml"];
/// A picture's description is reported as hidden text from this many words, which a name has not.
const WORDS_IN_A_SENTENCE: usize = 6;

/// What comes between the last word and the next, from the weakest.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Break {
    #[default]
    None,
    Space,
    Line,
    /// Outranks a line, since Outlook puts a paragraph in every cell.
    Cell,
    Row,
}

/// The line being written.
#[derive(Default)]
struct Pen {
    line: Line,
    pending: Break,
}

struct Layout<'a> {
    sheet: &'a StyleSheet<'a>,
    open: Vec<Element<'a>>,
    shown: Pen,
    hidden: Pen,
    /// The target of the open link, and its label so far.
    link: Option<(&'a str, String)>,
    body: Body,
}

impl Body {
    pub(crate) fn of_html(html: &str) -> Self {
        let tokens = tokens(html);
        let sheets = tokens.split(|token| matches!(token, Token::TagToken(tag) if &*tag.name == "style" && tag.kind == TagKind::StartTag));
        let css = css::without_comments(
            &sheets
                .skip(1)
                .flat_map(|sheet| sheet.iter().map_while(characters))
                .collect::<String>(),
        );
        let sheet = StyleSheet::parse(&css);
        let mut layout = Layout {
            sheet: &sheet,
            open: Vec::new(),
            shown: Pen::default(),
            hidden: Pen::default(),
            link: None,
            body: Self::default(),
        };
        for token in &tokens {
            match token {
                Token::TagToken(tag) if tag.kind == TagKind::StartTag => layout.start(tag),
                Token::TagToken(tag) => layout.end(&tag.name),
                Token::CharacterTokens(text) => layout.text(text),
                Token::CommentToken(comment) => layout.aside(&comment_text(comment)),
                _ => {}
            }
        }
        layout.close_from(0);
        layout.end_line();
        if sheet.is_exhausted() {
            layout.body.fault = Some("it has too many style rules to tell what they hide".into());
        }
        layout.body
    }
}

impl<'a> Layout<'a> {
    fn start(&mut self, tag: &'a Tag) {
        let name = &*tag.name;
        match name {
            "td" | "th" => self.close(&["td", "th"], &["tr", "table"]),
            "tr" => self.close(&["tr"], &["table"]),
            "li" => self.close(&["li"], &["ul", "ol", "table"]),
            "a" => self.close(&["a"], &["table"]),
            "body" => self.close(&["head"], &[]),
            _ if BLOCKS.contains(&name) => self.close(&["p"], &["table"]),
            _ => {}
        }
        let element = Element { tag, style: self.sheet.style(tag, &self.open) };
        self.part(&element, true);
        match name {
            "a" => self.link = attribute(tag, "href").map(|url| (url.trim(), String::new())),
            "img" => self.picture(tag),
            "script" => self.body.has_script = true,
            _ => {}
        }
        if EMPTY.contains(&name) || tag.self_closing && (name.contains(':') || name == "title") {
            return;
        }
        if self.open.len() < limits::MARKUP_DEPTH {
            self.open.push(element);
        } else if element.style.hides_text() != self.is_hidden() {
            self.body.fault = Some(format!(
                "its HTML is nested past the limit of {} levels",
                limits::MARKUP_DEPTH
            ));
        }
    }

    fn end(&mut self, name: &str) {
        match name {
            "body" | "html" => {}
            "table" => self.close(&[name], &[]),
            _ => self.close(&[name], &["table"]),
        }
    }

    /// Closes the nearest open element with one of these names, unless a barrier comes first.
    fn close(&mut self, names: &[&str], barriers: &[&str]) {
        let mut reachable = self
            .open
            .iter()
            .enumerate()
            .rev()
            .take_while(|(_, open)| !barriers.contains(&&*open.tag.name));
        if let Some((index, _)) = reachable.find(|(_, open)| names.contains(&&*open.tag.name)) {
            self.close_from(index);
        }
    }

    fn close_from(&mut self, index: usize) {
        for element in self.open.split_off(index).iter().rev() {
            if &*element.tag.name == "a" {
                self.end_link(element.style.hides_text());
            }
            self.part(element, false);
        }
    }

    /// Notes the break that an element makes where it starts or ends.
    fn part(&mut self, element: &Element, starts: bool) {
        let made = match &*element.tag.name {
            "td" | "th" if starts => Break::Cell,
            "tr" | "table" => Break::Row,
            name if name == "br" || BLOCKS.contains(&name) => Break::Line,
            _ => return,
        };
        self.hidden.pause(made);
        // A block that is not displayed leaves the line around it whole.
        if !element.style.is_removed() {
            self.shown.pause(made);
        }
    }

    fn is_within(&self, names: &[&str]) -> bool {
        self.open.iter().any(|open| names.contains(&&*open.tag.name))
    }

    fn is_hidden(&self) -> bool {
        self.open.last().is_some_and(|open| open.style.hides_text())
    }

    fn text(&mut self, text: &str) {
        if self.is_within(&CODE) {
            return;
        }
        let (is_hidden, keeps_lines) = (self.is_hidden(), self.is_within(&["pre", "textarea"]));
        if let Some((_, label)) = self.link.as_mut().filter(|_| !is_hidden) {
            label.push_str(text);
        }
        for piece in text.split_inclusive(char::is_whitespace) {
            let word = piece.trim_end();
            if !word.is_empty() {
                self.write(word, is_hidden);
            }
            if word.len() < piece.len() {
                let pen = if is_hidden { &mut self.hidden } else { &mut self.shown };
                pen.pause(if keeps_lines && piece.ends_with('\n') {
                    Break::Line
                } else {
                    Break::Space
                });
            }
        }
    }

    fn write(&mut self, word: &str, is_hidden: bool) {
        if is_hidden {
            if matches!(self.hidden.pending, Break::Line | Break::Row) {
                self.hidden.finish(true, &mut self.body);
            }
        } else {
            if matches!(self.shown.pending, Break::Line | Break::Row) {
                self.end_line();
            }
            self.hidden.pause(Break::Space);
        }
        let pen = if is_hidden { &mut self.hidden } else { &mut self.shown };
        match std::mem::take(&mut pen.pending) {
            _ if pen.line.text.is_empty() => {
                pen.line.depth =
                    self.open.iter().filter(|open| &*open.tag.name == "blockquote").count()
            }
            Break::None => {}
            Break::Cell => pen.line.text.push('\t'),
            _ => pen.line.text.push(' '),
        }
        pen.line.text.push_str(word);
    }

    fn end_line(&mut self) {
        self.shown.finish(false, &mut self.body);
        self.hidden.finish(true, &mut self.body);
    }

    /// Text that is in the source alone.
    fn aside(&mut self, text: &str) {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if text.contains(|c: char| c.is_alphanumeric() || !c.is_ascii()) {
            self.body.push(Line { text, hidden: true, ..Line::default() });
        }
    }

    fn picture(&mut self, tag: &Tag) {
        let data = attribute(tag, "src")
            .and_then(|source| source.strip_prefix("data:")?.split_once(";base64,"));
        self.body.pictures.extend(data.and_then(|(_, encoded)| base64_decode(encoded.as_bytes())));
        if let Some(description) = attribute(tag, "alt")
            .filter(|text| text.split_whitespace().count() >= WORDS_IN_A_SENTENCE)
        {
            self.aside(description);
        }
    }

    fn end_link(&mut self, is_hidden: bool) {
        let Some((url, label)) =
            self.link.take().filter(|(url, _)| !url.is_empty() && !url.starts_with('#'))
        else {
            return;
        };
        let label = text::legible(&label).split_whitespace().collect::<Vec<_>>().join(" ");
        let pen = if is_hidden && label.is_empty() { &mut self.hidden } else { &mut self.shown };
        pen.line
            .links
            .push(Link { url: url.into(), label: Some(label).filter(|label| !label.is_empty()) });
    }
}

impl Pen {
    fn pause(&mut self, made: Break) {
        if made > self.pending {
            self.pending = made;
        }
    }

    fn finish(&mut self, hidden: bool, body: &mut Body) {
        let line = std::mem::take(&mut self.line);
        if !line.text.is_empty() || !line.links.is_empty() {
            body.push(Line { hidden, ..line });
        }
    }
}

fn characters(token: &Token) -> Option<&str> {
    if let Token::CharacterTokens(text) = token { Some(text) } else { None }
}

/// The words of a comment, without the markup that Outlook keeps in its conditional ones.
fn comment_text(comment: &str) -> String {
    if comment.starts_with("[if")
        || comment.starts_with("[endif")
        || comment.starts_with("<![endif")
    {
        let (mut words, mut is_code) = (String::new(), false);
        for token in tokens(comment.split_once('>').map_or("", |(_, inner)| inner)) {
            match &token {
                Token::TagToken(tag) if CODE.contains(&&*tag.name) => {
                    is_code = tag.kind == TagKind::StartTag
                }
                _ if is_code => {}
                _ => words.push_str(characters(&token).unwrap_or(" ")),
            }
        }
        words
    } else {
        comment.into()
    }
}

fn tokens(html: &str) -> Vec<Token> {
    let input = BufferQueue::default();
    input.push_back(html.into());
    let tokenizer = Tokenizer::new(Collector::default(), TokenizerOpts::default());
    // The collector never asks for a pause, so one feed takes all of the input.
    let _ = tokenizer.feed(&input);
    tokenizer.end();
    tokenizer.sink.0.take()
}

#[derive(Default)]
struct Collector(RefCell<Vec<Token>>);

impl TokenSink for Collector {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let next = match &token {
            Token::ParseError(_) => return TokenSinkResult::Continue,
            Token::TagToken(tag) if tag.kind == TagKind::StartTag => match &*tag.name {
                "script" => TokenSinkResult::RawData(RawKind::ScriptData),
                "style" => TokenSinkResult::RawData(RawKind::Rawtext),
                "title" | "textarea" if !tag.self_closing => {
                    TokenSinkResult::RawData(RawKind::Rcdata)
                }
                _ => TokenSinkResult::Continue,
            },
            _ => TokenSinkResult::Continue,
        };
        self.0.borrow_mut().push(token);
        next
    }
}
