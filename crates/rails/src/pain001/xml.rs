//! A tree of elements that leaves out whatever is empty, as the schemas demand.

use std::fmt;

use quick_xml::escape::escape;

pub(super) struct Element {
    name: &'static str,
    attribute: Option<(&'static str, String)>,
    text: String,
    children: Vec<Element>,
}

pub(super) fn parent(name: &'static str, children: impl IntoIterator<Item = Element>) -> Element {
    let children = children.into_iter().filter(|child| !child.is_empty()).collect();
    Element { name, attribute: None, text: String::new(), children }
}

/// The text inside each element of a path such as `PmtId/EndToEndId`.
pub(super) fn leaf(path: &'static str, text: impl ToString) -> Element {
    match path.split_once('/') {
        Some((name, rest)) => parent(name, [leaf(rest, text)]),
        None => Element { text: text.to_string(), ..parent(path, []) },
    }
}

pub(super) fn nothing() -> Element {
    parent("", [])
}

impl Element {
    pub(super) fn with(self, attribute: &'static str, value: &str) -> Self {
        Self { attribute: Some((attribute, value.to_owned())), ..self }
    }

    fn is_empty(&self) -> bool {
        self.text.is_empty() && self.children.is_empty()
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        write!(f, "{:indent$}<{}", "", self.name)?;
        if let Some((name, value)) = &self.attribute {
            write!(f, r#" {name}="{}""#, escape(value.as_str()))?;
        }
        write!(f, ">{}", escape(self.text.as_str()))?;
        if !self.children.is_empty() {
            writeln!(f)?;
            self.children.iter().try_for_each(|child| child.write(f, indent + 2))?;
            write!(f, "{:indent$}", "")?;
        }
        writeln!(f, "</{}>", self.name)
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        self.write(f, 0)
    }
}
