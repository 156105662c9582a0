//! A cell as Excel shows it: the file keeps a date as a count of days, and a sum without its sign.

use std::collections::HashMap;

use jiff::{Span, civil::Date};
use roxmltree::{Document, Node};

use super::{attribute, child, name, named};

const EPOCH: Date = Date::constant(1899, 12, 30);
const MAC_EPOCH: Date = Date::constant(1904, 1, 1);
const LONGEST_FORMAT: usize = 255;
/// The most that Excel puts in a cell.
const LONGEST_TEXT: usize = 32_767;
/// Excel keeps so many digits, and the rest are a float's noise.
const DIGITS: usize = 15;

pub(super) struct Cells<'a> {
    strings: Vec<String>,
    styles: Vec<Style<'a>>,
    epoch: Date,
    /// Bytes that cells may still take from the shared strings, which one file can repeat endlessly.
    room: std::cell::Cell<usize>,
}

struct Style<'a> {
    format: &'a str,
    is_unseen: bool,
}

impl<'a> Cells<'a> {
    pub(super) fn new(
        book: &Document,
        strings: Option<&Document>,
        styles: Option<&'a Document>,
    ) -> Self {
        let mut settings = named(book.root(), "workbookPr");
        let is_mac = settings.any(|it| matches!(attribute(it, "date1904"), Some("1" | "true")));
        let strings = strings.iter().flat_map(|strings| named(strings.root(), "si"));
        Self {
            strings: strings.map(text_of).collect(),
            styles: styles.map(|styles| Style::all(styles.root_element())).unwrap_or_default(),
            epoch: if is_mac { MAC_EPOCH } else { EPOCH },
            room: crate::limits::TEXT_BYTES.into(),
        }
    }

    pub(super) fn hides(&self, cell: Node) -> bool {
        self.style(cell).is_some_and(|style| style.is_unseen)
    }

    pub(super) fn text(&self, cell: Node) -> Result<String, String> {
        let value = child(cell, "v").and_then(|value| value.text());
        let format = self.style(cell).map_or("", |style| style.format);
        let formula = child(cell, "f").and_then(|formula| formula.text()).unwrap_or_default();
        let text = match (attribute(cell, "t"), value) {
            (Some("inlineStr"), _) => child(cell, "is").map(text_of).unwrap_or_default(),
            (Some("s"), Some(index)) => {
                let text = index.trim().parse().ok().and_then(|at: usize| self.strings.get(at));
                text.ok_or("it is a damaged spreadsheet")?.clone()
            }
            (None | Some("n"), Some(figure)) => match figure.parse() {
                Ok(number) => self.number(number, format),
                Err(_) => figure.into(),
            },
            (_, Some(text)) => text.into(),
            (_, None) if formula.contains(['"', '&']) => {
                return Err("it has text that only its formulas would show".into());
            }
            (_, None) => String::new(),
        };
        let room =
            self.room.get().checked_sub(text.len()).filter(|_| text.len() <= 4 * LONGEST_TEXT);
        self.room.set(room.ok_or_else(crate::limits::too_much_text)?);
        Ok(text)
    }

    fn style(&self, cell: Node) -> Option<&Style<'a>> {
        self.styles.get(attribute(cell, "s")?.parse::<usize>().ok()?)
    }

    fn number(&self, number: f64, format: &str) -> String {
        let (pattern, words) = take_apart(format.split(';').next().unwrap_or_default());
        let is_general = pattern.contains("general") || !pattern.contains(['0', '#']);
        if !pattern.contains("general") && pattern.contains(['d', 'y']) {
            let days = Span::new().try_days(number as i64);
            if let Ok(date) = days.and_then(|days| self.epoch.checked_add(days)) {
                return date.to_string();
            }
        }
        let (number, unit) =
            if pattern.contains('%') { (number * 100.0, "%") } else { (number, "") };
        let figure = if is_general {
            let rounded: f64 = format!("{number:.*e}", DIGITS - 1).parse().unwrap_or(number);
            rounded.to_string()
        } else {
            let (whole, fraction) = pattern.split_once('.').unwrap_or((&pattern, ""));
            let places = fraction.matches('0').count();
            let width = whole.matches('0').count() + places + usize::from(places > 0);
            format!("{number:0width$.places$}")
        };
        format!("{} {figure}{unit}", words.trim()).trim_start().into()
    }
}

/// A number format's placeholders, and the words and currency signs that it prints.
fn take_apart(format: &str) -> (String, String) {
    let (mut pattern, mut words) = (String::new(), String::new());
    let mut characters = format.chars().take(LONGEST_FORMAT);
    while let Some(character) = characters.next() {
        let mut until = |end| characters.by_ref().take_while(|c| *c != end).collect::<String>();
        match character {
            '"' => words.push_str(&until('"')),
            '[' => {
                let setting = until(']');
                words.extend(setting.strip_prefix('$').and_then(|sign| sign.split('-').next()));
            }
            '\\' => words.extend(characters.next().filter(|c| !matches!(c, '-' | '(' | ')'))),
            '_' | '*' => _ = characters.next(),
            other if other == '$' || !other.is_ascii() => words.push(other),
            other => pattern.push(other.to_ascii_lowercase()),
        }
    }
    (pattern, words)
}

impl<'a> Style<'a> {
    fn all(sheet: Node<'a, '_>) -> Vec<Self> {
        let list = |wanted| child(sheet, wanted).into_iter().flat_map(|list| list.children());
        let formats: HashMap<_, _> = list("numFmts")
            .filter_map(|it| attribute(it, "numFmtId").zip(attribute(it, "formatCode")))
            .collect();
        let is_white = |font: Node| {
            child(font, "color").is_some_and(|colour| {
                attribute(colour, "rgb").is_some_and(|rgb| rgb.ends_with("FFFFFF"))
                    || attribute(colour, "theme") == Some("0") && colour.attributes().len() == 1
            })
        };
        let are_white: Vec<bool> = list("fonts").filter(Node::is_element).map(is_white).collect();
        let style = |style: Node| {
            let id = attribute(style, "numFmtId").unwrap_or_default();
            let format = formats.get(id).copied().unwrap_or_else(|| built_in(id));
            let font = attribute(style, "fontId").and_then(|it| it.parse::<usize>().ok());
            let is_white_on_paper = font.and_then(|at| are_white.get(at)) == Some(&true)
                && matches!(attribute(style, "fillId"), None | Some("0"));
            Self { format, is_unseen: format == ";;;" || is_white_on_paper }
        };
        list("cellXfs").filter(Node::is_element).map(style).collect()
    }
}

/// The formats that a file names only by number (ECMA-376, 18.8.30).
fn built_in(id: &str) -> &'static str {
    match id.parse().unwrap_or(0) {
        1 | 3 | 5 | 6 | 37 | 38 | 41 | 42 => "0",
        2 | 4 | 7 | 8 | 39 | 40 | 43 | 44 => "0.00",
        9 => "0%",
        10 => "0.00%",
        14..=17 | 22 => "d/m/y",
        _ => "",
    }
}

/// The text of a string, which may be in several runs of type.
pub(super) fn text_of(string: Node) -> String {
    let is_content = |text: &Node| {
        text.is_text() && text.parent().is_some_and(|it| it == string || name(it) == "t")
    };
    let text: String = string.descendants().filter(is_content).filter_map(|it| it.text()).collect();
    text.trim().replace("_x000D_", "")
}
