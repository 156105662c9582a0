//! Word, Excel and OpenDocument files, which are ZIP archives of XML, as lines of text.

mod cells;
mod flow;
mod lines;
mod open_document;
mod word;
mod workbook;

use std::collections::BTreeMap;

use roxmltree::Node;

use self::{lines::Lines, open_document::OpenDocument, word::Word};
use crate::{mail::Body, xml};

const OPEN_XML: &str = "[Content_Types].xml";
const OPEN_DOCUMENT: &str = "content.xml";
/// Fonts, printers' settings, previews and the like, of which nothing is shown as content.
const FITTINGS: [&str; 7] = [
    "docProps/",
    "Thumbnails/",
    "/fonts/",
    "Fonts/",
    "/printerSettings/",
    "mimetype",
    "layout-cache",
];
/// Word's and Excel's members that are shown, in the order in which they are.
const SHOWN: [&str; 11] = [
    "word/header",
    "word/document",
    "word/footer",
    "word/footnotes",
    "word/endnotes",
    "word/comments",
    "word/diagrams/data",
    "xl/drawings/drawing",
    "xl/comments",
    "xl/threadedComments/",
    "ppt/slides/",
];

/// The XML members of an Office file, by path.
type Package = BTreeMap<String, String>;

/// An archive with one of these members is an Office file.
pub(crate) const MARKS: [&str; 2] = [OPEN_XML, OPEN_DOCUMENT];

/// Keeps XML in the package, and gives back a member that is a file in its own right, such as a picture.
pub(crate) fn sort_member(package: &mut Package, path: &str, bytes: Vec<u8>) -> Option<Vec<u8>> {
    if FITTINGS.iter().any(|fitting| path.contains(fitting)) {
        return None;
    }
    if ![".xml", ".rels", ".vml", ".rdf"].iter().any(|ending| path.ends_with(ending)) {
        return Some(bytes);
    }
    package.insert(path.into(), xml::decode(&bytes).into_owned());
    None
}

pub(crate) fn read(package: &Package) -> Result<Body, String> {
    let (mut unread, mut lines) = (Members::parse(package)?, Lines::default());
    if let Some(content) = unread.take(OPEN_DOCUMENT) {
        let styles = unread.take("styles.xml");
        let members: Vec<_> = [Some(&content), styles.as_ref()].into_iter().flatten().collect();
        let dialect = OpenDocument::new(&members);
        members.iter().for_each(|member| flow::read(member.root(), &dialect, &mut lines));
        unread.0.retain(|path, _| !["meta.xml", "settings.xml"].contains(path));
    } else {
        workbook::read(&mut unread, &mut lines)?;
        let dialect = Word::new(unread.take("word/styles.xml").as_ref());
        for start in SHOWN {
            let members = unread.0.extract_if(.., |path, _| path.starts_with(start));
            members.for_each(|(_, member)| flow::read(member.root(), &dialect, &mut lines));
        }
    }
    for node in unread.0.values().flat_map(|member| member.descendants()) {
        lines.aside(node.text().filter(|_| node.is_text()));
        if attribute(node, "Type").is_some_and(|kind| kind.ends_with("/hyperlink")) {
            lines.link(attribute(node, "Target"));
        }
    }
    Ok(lines.into_body())
}

/// The members that have not been read yet.
struct Members<'a>(BTreeMap<&'a str, roxmltree::Document<'a>>);

impl<'a> Members<'a> {
    fn parse(package: &'a Package) -> Result<Self, String> {
        let mut members = BTreeMap::new();
        for (path, source) in package {
            match xml::parse(source) {
                Ok(tree) => _ = members.insert(path.as_str(), tree),
                // Excel writes the frames of its comments as loosely as HTML.
                Err(_) if path.ends_with(".vml") && !source.contains("<font") => {}
                Err(why) => return Err(why),
            }
        }
        Ok(Self(members))
    }

    fn take(&mut self, path: &str) -> Option<roxmltree::Document<'a>> {
        self.0.remove(path)
    }
}

fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

/// In whatever namespace.
fn attribute<'a>(node: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == wanted).map(|it| it.value())
}

fn child<'a, 'i>(node: Node<'a, 'i>, wanted: &str) -> Option<Node<'a, 'i>> {
    node.children().find(|child| name(*child) == wanted)
}

fn named<'a, 'i>(node: Node<'a, 'i>, wanted: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.descendants().filter(move |node| name(*node) == wanted)
}
