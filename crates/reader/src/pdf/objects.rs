//! What a PDF holds beside its pages.

use std::collections::HashSet;

use hayro::hayro_syntax::{
    Pdf,
    object::{self, Array, Dict, Object, Stream},
    page::Page,
};

use crate::limits;

fn catalog(pdf: &Pdf) -> Dict<'_> {
    pdf.xref().get(pdf.xref().root_id()).unwrap_or_default()
}

/// The dictionaries in the array under this key.
pub(super) fn dicts<'a>(parent: &Dict<'a>, key: &str) -> impl Iterator<Item = Dict<'a>> + use<'a> {
    let items = parent.get::<Array>(key).unwrap_or_default().iter::<Object>();
    items.filter_map(Object::into_dict)
}

/// Each embedded file once, whether it is listed by name, associated or pinned to a page.
pub(super) fn embedded_files(pdf: &Pdf) -> impl Iterator<Item = Vec<u8>> {
    let catalog = catalog(pdf);
    let mut specifications: Vec<_> = dicts(&catalog, "AF").collect();
    let mut nodes = Vec::from_iter(
        catalog.get::<Dict>("Names").and_then(|names| names.get::<Dict>("EmbeddedFiles")),
    );
    let mut visited = HashSet::new();
    while let Some(node) = nodes.pop() {
        // The tree may be a loop.
        if visited.insert(node.data().as_ptr()) && visited.len() <= limits::ATTACHMENTS {
            specifications.extend(dicts(&node, "Names"));
            nodes.extend(dicts(&node, "Kids"));
        }
    }
    let annotations = pdf.pages().iter().flat_map(|page| dicts(page.raw(), "Annots"));
    specifications.extend(annotations.filter_map(|annotation| annotation.get::<Dict>("FS")));

    let streams =
        specifications.into_iter().filter_map(|specification| specification.get::<Dict>("EF"));
    // Programs differ in which of the two they open, so both are read.
    let streams =
        streams.flat_map(|files| ["UF", "F"].map(|key| files.get::<Stream>(key))).flatten();
    let mut seen = HashSet::new();
    streams
        .filter(move |stream| seen.insert(stream.obj_id()))
        // What cannot be decoded goes on as it is, and is reported as a file of no known kind.
        .map(|stream| stream.decoded().unwrap_or_else(|_| stream.raw_data()).into_owned())
}

/// A text string, which is UTF-16 or UTF-8 with a byte order mark, or else close to Latin-1.
pub(super) fn text(dict: &Dict, key: &str) -> Option<String> {
    let string = dict.get::<object::String>(key)?;
    Some(crate::text::decode(&string, None).trim().to_owned()).filter(|text| !text.is_empty())
}

/// A viewer may show what we did not read, if pages are lost or are built when the file is opened.
pub(super) fn check_complete(pdf: &Pdf) -> Result<(), String> {
    let catalog = catalog(pdf);
    let stated = catalog.get::<Dict>("Pages").and_then(|pages| pages.get::<usize>("Count"));
    let has_lost_content = |page: &Page| {
        page.raw().get_ref("Contents").is_some()
            && page.page_stream().is_none()
            && page.raw().get::<Array>("Contents").is_none()
    };
    if catalog.get("NeedsRendering") == Some(true) {
        Err("it is an XFA form, which only Adobe Reader can show".into())
    } else if stated.is_some_and(|stated| stated > pdf.pages().len())
        || pdf.pages().iter().any(has_lost_content)
    {
        Err("it is a damaged PDF, and some of its pages are missing".into())
    } else {
        Ok(())
    }
}
