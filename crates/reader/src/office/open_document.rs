//! What an OpenDocument text or spreadsheet shows and hides.

use std::collections::HashSet;

use roxmltree::{Document, Node};

use super::{attribute, flow::Dialect, name, named};

/// In points.
const TINY: f32 = 3.0;

pub(super) struct OpenDocument {
    hiding_styles: HashSet<String>,
}

impl OpenDocument {
    pub(super) fn new(members: &[&Document]) -> Self {
        let styles = members.iter().flat_map(|member| named(member.root(), "style"));
        let hiding = styles.filter(|style| style.children().any(|it| is_off(it) || is_tiny(it)));
        Self {
            hiding_styles: hiding.filter_map(|it| attribute(it, "name")).map(Into::into).collect(),
        }
    }
}

impl Dialect for OpenDocument {
    fn is_content(&self, text: Node) -> bool {
        text.ancestors().any(|it| matches!(name(it), "p" | "h"))
    }

    fn hides(&self, element: Node) -> bool {
        matches!(name(element), "tracked-changes" | "hidden-text")
            || is_off(element)
            || attribute(element, "style-name").is_some_and(|it| self.hiding_styles.contains(it))
    }
}

fn is_off(element: Node) -> bool {
    matches!(attribute(element, "display"), Some("none" | "false"))
        || matches!(attribute(element, "visibility"), Some("collapse" | "filter"))
}

fn is_tiny(properties: Node) -> bool {
    let points = attribute(properties, "font-size").and_then(|size| size.strip_suffix("pt"));
    points.and_then(|size| size.parse::<f32>().ok()).is_some_and(|size| size <= TINY)
}
