//! Paragraphs and tables, which Word and OpenDocument build alike under different names.

use roxmltree::Node;

use super::{
    attribute,
    lines::{Lines, Row},
    name,
};

pub(super) trait Dialect {
    /// Whether a text node is content, and not a setting or the XML's own indentation.
    fn is_content(&self, text: Node) -> bool;
    fn hides(&self, element: Node) -> bool;
}

pub(super) fn read(root: Node, dialect: &dyn Dialect, lines: &mut Lines) {
    walk(root, false, dialect, lines);
    lines.end_line(false);
}

fn walk(node: Node, is_hidden: bool, dialect: &dyn Dialect, lines: &mut Lines) {
    if node.is_text() {
        return match node.text() {
            Some(text) if dialect.is_content(node) => lines.write(text, is_hidden),
            other => lines.aside(other),
        };
    }
    let is_hidden = is_hidden || dialect.hides(node);
    lines.aside(attribute(node, "descr").or(attribute(node, "string-value")));
    if name(node) == "a" {
        lines.link(attribute(node, "href"));
    }
    let inside = |lines: &mut Lines| {
        node.children().for_each(|child| walk(child, is_hidden, dialect, lines));
    };
    match name(node) {
        "p" | "h" | "text" | "br" | "cr" | "line-break" => {
            lines.end_line(is_hidden);
            inside(lines);
            lines.end_line(is_hidden);
        }
        "tbl" | "table" => {
            let mut rows = Vec::new();
            gather_rows(node, is_hidden, dialect, lines, &mut rows);
            lines.table(&rows, false);
        }
        "tabs" => {}
        "tab" | "ptab" => lines.write("\t", is_hidden),
        "s" => lines.write(" ", is_hidden),
        "noBreakHyphen" => lines.write("-", is_hidden),
        _ => inside(lines),
    }
}

/// Rows and cells may be wrapped in groups and content controls.
fn gather_rows(
    node: Node,
    is_hidden: bool,
    dialect: &dyn Dialect,
    lines: &mut Lines,
    rows: &mut Vec<Row>,
) {
    let mut column = 0;
    for node in node.children().filter(Node::is_element) {
        let is_hidden = is_hidden || dialect.hides(node);
        match name(node) {
            "tc" | "table-cell" | "covered-table-cell" => {
                let mut cell = Lines::default();
                walk(node, is_hidden, dialect, &mut cell);
                let text = lines.cell(cell);
                if rows.is_empty() {
                    rows.push(Row::new());
                }
                if let Some(row) = rows.last_mut().filter(|_| !text.trim().is_empty()) {
                    let next = row.last().map_or(0, |(last, _)| last + 1);
                    row.push((column.max(next), text));
                }
                column += columns_of(node);
            }
            "p" | "h" => walk(node, is_hidden, dialect, lines),
            other => {
                rows.extend(matches!(other, "tr" | "table-row").then(Row::new));
                gather_rows(node, is_hidden, dialect, lines, rows);
            }
        }
    }
}

fn columns_of(cell: Node) -> usize {
    let spanned = || attribute(super::child(super::child(cell, "tcPr")?, "gridSpan")?, "val");
    let count = attribute(cell, "number-columns-repeated").or_else(spanned);
    count.and_then(|count| count.parse::<u16>().ok()).unwrap_or(1).into()
}
