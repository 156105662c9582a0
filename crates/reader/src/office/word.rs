//! What Word shows and hides. Excel's comments and drawings use the same names.

use std::collections::HashSet;

use roxmltree::{Document, Node};

use super::{attribute, child, flow::Dialect, name, named};

/// In half points.
const TINY: f32 = 6.0;

pub(super) struct Word {
    hiding_styles: HashSet<String>,
}

impl Word {
    pub(super) fn new(styles: Option<&Document>) -> Self {
        let mut hiding_styles = HashSet::new();
        for style in styles.iter().flat_map(|styles| named(styles.root(), "style")) {
            let inherits = setting(style, "basedOn").is_some_and(|id| hiding_styles.contains(id));
            if child(style, "rPr").is_some_and(is_unseen) || inherits {
                hiding_styles.extend(attribute(style, "styleId").map(str::to_owned));
            }
        }
        Self { hiding_styles }
    }

    fn has_hiding_style(&self, properties: Node, kind: &str) -> bool {
        setting(properties, kind).is_some_and(|style| self.hiding_styles.contains(style))
    }
}

impl Dialect for Word {
    fn is_content(&self, text: Node) -> bool {
        text.parent().is_some_and(|parent| matches!(name(parent), "t" | "delText" | "text"))
    }

    fn hides(&self, element: Node) -> bool {
        let properties = |kind| element.first_element_child().filter(|it| name(*it) == kind);
        match name(element) {
            "del" | "moveFrom" | "Fallback" => true,
            "p" => properties("pPr").is_some_and(|it| self.has_hiding_style(it, "pStyle")),
            "r" => properties("rPr").is_some_and(|it| {
                is_unseen(it) || is_white_on_paper(it) || self.has_hiding_style(it, "rStyle")
            }),
            _ => false,
        }
    }
}

fn setting<'a>(properties: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
    attribute(child(properties, wanted)?, "val")
}

fn is_unseen(properties: Node) -> bool {
    let is_off = matches!(setting(properties, "vanish"), Some("0" | "false" | "off"));
    let size = setting(properties, "sz").and_then(|size| size.parse::<f32>().ok());
    (child(properties, "vanish").is_some() && !is_off) || size.is_some_and(|size| size <= TINY)
}

/// In a table, a box, a header or a styled paragraph, there may be a dark ground behind it.
fn is_white_on_paper(properties: Node) -> bool {
    let is_grounded = |properties: Node| {
        ["shd", "highlight", "pStyle"].iter().any(|it| child(properties, it).is_some())
    };
    let is_in_plain_paragraph = || {
        properties.ancestors().find(|it| name(*it) == "p").is_some_and(|paragraph| {
            paragraph.parent().is_some_and(|parent| name(parent) == "body")
                && !paragraph.first_element_child().is_some_and(is_grounded)
        })
    };
    setting(properties, "color").is_some_and(|colour| colour.eq_ignore_ascii_case("FFFFFF"))
        && !is_grounded(properties)
        && is_in_plain_paragraph()
}
