//! Lays HTML out as lines, keeping what is shown apart from what is hidden.

mod css;
mod style;
mod tree;

use mail_parser::decoders::base64::base64_decode;
use percent_encoding::percent_decode_str;

use self::{
    style::{Style, StyleSheet},
    tree::{Content, Node, ROOT, Tree},
};
use super::body::{Body, Line, Link};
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
/// Elements whose content is not for people.
const CODE: [&str; 2] = ["script", "style"];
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

/// What an element passes on to its content.
#[derive(Clone, Copy)]
struct Within {
    style: Style,
    depth: usize,
    quotations: usize,
    keeps_lines: bool,
}

struct Layout<'a> {
    tree: &'a Tree,
    sheet: &'a StyleSheet<'a>,
    shown: Pen,
    hidden: Pen,
    /// The target of the open link, and its label so far.
    link: Option<(&'a str, String)>,
    body: Body,
}

impl Body {
    pub(crate) fn of_html(html: &str) -> Self {
        let tree = Tree::parse(html);
        let sheets = tree.nodes.iter().filter(|node| node.name() == "style");
        let rules: Vec<_> = sheets.flat_map(|sheet| css::rules(&tree.text_in(sheet))).collect();
        let sheet = StyleSheet::new(&rules);
        let mut layout = Layout {
            tree: &tree,
            sheet: &sheet,
            shown: Pen::default(),
            hidden: Pen::default(),
            link: None,
            body: Self { fault: tree.fault.clone(), ..Self::default() },
        };
        let page = Within { style: Style::PAGE, depth: 0, quotations: 0, keeps_lines: false };
        layout.children(&tree.nodes[ROOT], page);
        layout.end_line();
        if sheet.is_exhausted() {
            layout.body.fault = Some("it has too many style rules to tell what they hide".into());
        }
        layout.body
    }
}

fn too_deep() -> String {
    format!("its HTML is nested past the limit of {} levels", limits::MARKUP_DEPTH)
}

impl<'a> Layout<'a> {
    fn children(&mut self, parent: &Node, within: Within) {
        for node in parent.children.iter().map(|child| &self.tree.nodes[*child]) {
            match &node.content {
                Content::Text(text) => self.text(text, within),
                Content::Comment(comment) => self.aside(&comment_text(comment)),
                Content::Element if within.depth > limits::MARKUP_DEPTH => {
                    self.body.fault = Some(too_deep());
                }
                Content::Element => self.element(node, within),
            }
        }
    }

    fn element(&mut self, node: &'a Node, outer: Within) {
        let (name, style) = (node.name(), self.sheet.style(self.tree, node, outer.style));
        let sources = ["src", "href", "data"].into_iter().filter_map(|it| node.attribute(it));
        self.body.files.extend(sources.filter_map(file_at));
        self.part(name, style, true);
        match name {
            "a" => {
                let url = node.attribute("href").map(str::trim);
                self.link =
                    url.filter(|url| !url.starts_with("data:")).map(|url| (url, String::new()));
            }
            "img" => self.picture(node),
            "script" => self.body.has_script = true,
            _ => {}
        }
        if !CODE.contains(&name) {
            let within = Within {
                style,
                depth: outer.depth + 1,
                quotations: outer.quotations + usize::from(name == "blockquote"),
                keeps_lines: outer.keeps_lines || matches!(name, "pre" | "textarea"),
            };
            self.children(node, within);
        }
        if name == "a" {
            self.end_link(style.hides_text());
        }
        self.part(name, style, false);
    }

    /// Notes the break that an element makes where it starts or ends.
    fn part(&mut self, name: &str, style: Style, starts: bool) {
        let made = match name {
            "td" | "th" if starts => Break::Cell,
            "tr" | "table" => Break::Row,
            name if name == "br" || BLOCKS.contains(&name) => Break::Line,
            _ => return,
        };
        self.hidden.pause(made);
        // A block that is not displayed leaves the line around it whole.
        if !style.is_removed() {
            self.shown.pause(made);
        }
    }

    fn text(&mut self, text: &str, within: Within) {
        let is_hidden = within.style.hides_text();
        if let Some((_, label)) = self.link.as_mut().filter(|_| !is_hidden) {
            label.push_str(text);
        }
        for piece in text.split_inclusive(char::is_whitespace) {
            let word = piece.trim_end();
            if !word.is_empty() {
                self.write(word, is_hidden, within.quotations);
            }
            if word.len() < piece.len() {
                let pen = if is_hidden { &mut self.hidden } else { &mut self.shown };
                pen.pause(if within.keeps_lines && piece.ends_with('\n') {
                    Break::Line
                } else {
                    Break::Space
                });
            }
        }
    }

    fn write(&mut self, word: &str, is_hidden: bool, quotations: usize) {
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
            _ if pen.line.text.is_empty() => pen.line.depth = quotations,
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

    fn picture(&mut self, node: &Node) {
        if let Some(description) = node
            .attribute("alt")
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

/// The file that a `data:` URL holds.
fn file_at(url: &str) -> Option<Vec<u8>> {
    let (kind, encoded) = url.trim().strip_prefix("data:")?.split_once(',')?;
    let decoded = kind.ends_with(";base64").then(|| base64_decode(encoded.as_bytes())).flatten();
    Some(decoded.unwrap_or_else(|| percent_decode_str(encoded).collect()))
}

/// The words of a comment, without the markup that Outlook keeps in its conditional ones.
fn comment_text(comment: &str) -> String {
    if !["[if", "[endif", "<![endif"].iter().any(|start| comment.starts_with(start)) {
        return comment.into();
    }
    let tree = Tree::parse(comment.split_once('>').map_or("", |(_, inner)| inner));
    let (mut words, mut pending) = (String::new(), vec![ROOT]);
    while let Some(node) = pending.pop().map(|id| &tree.nodes[id]) {
        match &node.content {
            Content::Text(text) => words.push_str(text),
            _ if CODE.contains(&node.name()) || node.name() == "xml" => {}
            _ => {
                words.push(' ');
                pending.extend(node.children.iter().rev());
            }
        }
    }
    words
}
