//! Excel's sheets, as tables.

use roxmltree::{Document, Node};

use super::{
    Members, attribute,
    cells::{Cells, text_of},
    child,
    lines::{Lines, Row},
    name, named,
};

pub(super) fn read(members: &mut Members, lines: &mut Lines) -> Result<(), String> {
    let Some(book) = members.take("xl/workbook.xml") else { return Ok(()) };
    let (strings, styles) = (members.take("xl/sharedStrings.xml"), members.take("xl/styles.xml"));
    let cells = Cells::new(&book, strings.as_ref(), styles.as_ref());
    let targets = members.take("xl/_rels/workbook.xml.rels");
    for entry in named(book.root(), "sheet") {
        let sheet = path_of(entry, targets.as_ref()).and_then(|path| members.take(&path));
        let is_hidden = attribute(entry, "state").is_some_and(|state| state != "visible");
        read_sheet(sheet.ok_or("it is a damaged spreadsheet")?.root(), is_hidden, &cells, lines)?;
        lines.aside(attribute(entry, "name"));
    }
    named(book.root(), "definedName").for_each(|constant| lines.aside(constant.text()));
    Ok(())
}

fn path_of(entry: Node, targets: Option<&Document>) -> Option<String> {
    let mut relations = named(targets?.root(), "Relationship");
    let relation = relations.find(|it| attribute(*it, "Id") == attribute(entry, "id"))?;
    let target = attribute(relation, "Target")?;
    Some(target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), Into::into))
}

fn read_sheet(
    sheet: Node,
    is_hidden: bool,
    cells: &Cells,
    lines: &mut Lines,
) -> Result<(), String> {
    let mut hidden_columns = Vec::new();
    for columns in named(sheet, "col").filter(|it| is_folded(*it, "width")).take(1 << 8) {
        let bound = |side| attribute(columns, side).and_then(|it| it.parse::<usize>().ok());
        hidden_columns.extend(bound("min").zip(bound("max")).map(|(min, max)| min..=max));
    }
    let (mut shown, mut hidden) = (Vec::new(), Vec::new());
    for row in named(sheet, "row") {
        let (mut in_view, mut out_of_view, mut column) = (Row::new(), Row::new(), 0);
        for cell in row.children().filter(|it| name(*it) == "c") {
            column = attribute(cell, "r").map_or(0, column_of).max(column + 1);
            let text = cells.text(cell)?;
            let is_hidden = is_hidden
                || is_folded(row, "ht")
                || cells.hides(cell)
                || hidden_columns.iter().any(|columns| columns.contains(&column));
            let side = if is_hidden { &mut out_of_view } else { &mut in_view };
            side.extend((!text.trim().is_empty()).then_some((column, text)));
        }
        shown.push(in_view);
        hidden.push(out_of_view);
    }
    lines.table(&shown, false);
    lines.table(&hidden, true);
    let margins = sheet.first_element_child().and_then(|sheet| child(sheet, "headerFooter"));
    for margin in margins.iter().flat_map(Node::children) {
        lines.line(&without_codes(&text_of(margin)), is_hidden);
    }
    named(sheet, "dataValidation").for_each(|rule| lines.aside(attribute(rule, "prompt")));
    Ok(())
}

fn is_folded(element: Node, extent: &str) -> bool {
    matches!(attribute(element, "hidden"), Some("1" | "true"))
        || attribute(element, extent) == Some("0")
}

/// `A1` is in column 1.
fn column_of(reference: &str) -> usize {
    let letters = reference.bytes().take_while(u8::is_ascii_uppercase).take(3);
    letters.fold(0, |column, letter| column * 26 + usize::from(letter - b'A') + 1)
}

/// In a header or footer, `&` begins a code: for the place, the font, its size or the page number.
fn without_codes(margin: &str) -> String {
    let mut stretches = margin.split('&');
    let first = stretches.next();
    let texts = stretches.map(|stretch| match stretch.strip_prefix('"') {
        Some(font) => font.split_once('"').map_or(font, |(_, text)| text),
        None if stretch.starts_with(|c: char| c.is_ascii_uppercase()) => &stretch[1..],
        None => stretch.trim_start_matches(|c: char| c.is_ascii_digit()),
    });
    first.into_iter().chain(texts).collect::<Vec<_>>().join(" ").trim().into()
}
