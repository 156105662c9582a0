//! XML, flattened to its values and their paths.

use std::{borrow::Cow, collections::HashMap};

use countersign_domain::message::{Channel, Place, Span};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use mail_parser::decoders::base64::base64_decode;
use roxmltree::{Node, ParsingOptions};

use crate::{limits, text};

/// Elements that hold a file in base64: UBL's, CII's, FatturaPA's, Facturae's and Finvoice's.
const ATTACHMENTS: [&str; 5] = [
    "EmbeddedDocumentBinaryObject",
    "AttachmentBinaryObject",
    "Attachment",
    "AttachmentData",
    "AttachmentContent",
];
/// ebInterface says this with an empty element, which is given its name as its value.
const FLAGS: [&str; 1] = ["DirectDebit"];
/// How comments, character data and instructions begin and end.
const NOT_ELEMENTS: [(&str, &str); 3] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
/// Every value repeats its path, so a long one would multiply the size of the file.
const LONGEST_PATH: usize = 1_024;

#[derive(Default)]
pub(crate) struct Xml {
    pub spans: Vec<Span>,
    pub attachments: Vec<Vec<u8>>,
}

pub(crate) fn read(bytes: &[u8]) -> Result<Xml, String> {
    let (source, mut xml) = (decode(bytes), Xml::default());
    match parse(&source) {
        Ok(tree) => xml.flatten_children(tree.root(), "")?,
        Err(why) => {
            let enveloped = enveloped(trimmed(&source));
            let tree = parse(&enveloped).ok();
            let all = tree.as_ref().map(|tree| tree.root_element());
            xml.flatten_children(
                all.filter(|all| text_in(*all).trim().is_empty()).ok_or(why)?,
                "",
            )?;
        }
    }
    Ok(xml)
}

pub(crate) fn parse(source: &str) -> Result<roxmltree::Document<'_>, String> {
    let source = trimmed(source);
    if is_too_deep(source) {
        return Err(format!("its XML is nested past the limit of {} levels", limits::MARKUP_DEPTH));
    }
    let options = ParsingOptions { nodes_limit: limits::LINES as u32, ..ParsingOptions::default() };
    roxmltree::Document::parse_with_options(source, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => {
            format!("its XML is past the limit of {} nodes", limits::LINES)
        }
        roxmltree::Error::DtdDetected => {
            "its XML has a DTD of its own, which no electronic invoice does".into()
        }
        other => format!("its XML is damaged at line {}", other.pos().row),
    })
}

fn trimmed(source: &str) -> &str {
    source.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{FEFF}' | '\u{1A}'))
}

/// Finvoice may name a DTD, and may follow a SOAP frame or another invoice in the same file. Under
/// one root, with their declarations as instructions that nobody follows, they are sound XML.
fn enveloped(source: &str) -> String {
    let mut stretches = source.split("<!DOCTYPE");
    let mut whole = format!("<all>{}", stretches.next().unwrap_or_default());
    for stretch in stretches {
        match stretch.split_once('>').filter(|(declaration, _)| !declaration.contains('[')) {
            Some((declaration, rest)) => whole.extend(["<?DOCTYPE", declaration, "?>", rest]),
            None => whole.extend(["<!DOCTYPE", stretch]),
        }
    }
    whole.replace("<?xml ", "<?declaration ") + "</all>"
}

/// The text of an XML file, in the encoding that it declares.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match bytes {
        [b'<', 0, ..] => UTF_16LE.decode(bytes).0,
        [0, b'<', ..] => UTF_16BE.decode(bytes).0,
        _ => text::decode(bytes, declared_encoding(bytes)),
    }
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = &bytes[..memchr::memchr(b'>', bytes)?];
    let rest = &declaration[memchr::memmem::find(declaration, b"encoding")?..];
    Encoding::for_label(rest.split(|byte| b"\"'".contains(byte)).nth(1)?)
        .map(Encoding::output_encoding)
}

/// The parser recurses, so depth is measured before it runs.
fn is_too_deep(mut source: &str) -> bool {
    let mut depth = 0_usize;
    while let Some((_, tag)) = source.split_once('<').filter(|_| depth <= limits::MARKUP_DEPTH) {
        source = tag;
        if let Some((start, end)) = NOT_ELEMENTS.iter().find(|(start, _)| tag.starts_with(start)) {
            source = tag[start.len()..].split_once(end).map_or("", |(_, after)| after);
        } else if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !closes_itself(tag.split('<').next().unwrap_or(tag)) {
            depth += 1;
        }
    }
    depth > limits::MARKUP_DEPTH
}

fn closes_itself(tag: &str) -> bool {
    let mut quote = None;
    let end = tag.bytes().position(|byte| {
        match quote {
            None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
            Some(open) if open == byte => quote = None,
            _ => {}
        }
        quote.is_none() && byte == b'>'
    });
    end.is_some_and(|end| tag[..end].ends_with('/'))
}

/// A comment may split a value, and no other program would stop reading at it.
fn text_in(element: Node) -> String {
    element.children().filter(Node::is_text).filter_map(|node| node.text()).collect()
}

impl Xml {
    fn flatten(&mut self, element: Node, path: &str) -> Result<(), String> {
        if path.len() > LONGEST_PATH {
            return Err(format!(
                "a path in its XML is past the limit of {LONGEST_PATH} characters"
            ));
        }
        let (name, value) = (element.tag_name().name(), text_in(element));
        let is_attachment = ATTACHMENTS.contains(&name) && !value.trim().is_empty();
        match is_attachment.then(|| base64_decode(value.as_bytes())).flatten() {
            Some(file) => self.attachments.push(file),
            None if FLAGS.contains(&name) && value.trim().is_empty() => {
                self.push(name, path.into())
            }
            None => self.push(&value, path.into()),
        }
        for attribute in element.attributes() {
            self.push(attribute.value(), format!("{path}/@{}", attribute.name()));
        }
        self.flatten_children(element, path)
    }

    fn flatten_children(&mut self, element: Node, path: &str) -> Result<(), String> {
        let mut namesakes = HashMap::new();
        for child in element.children().filter(Node::is_element) {
            let name = child.tag_name().name();
            match *namesakes.entry(name).and_modify(|count| *count += 1).or_insert(1) {
                1 => self.flatten(child, &format!("{path}/{name}"))?,
                position => self.flatten(child, &format!("{path}/{name}[{position}]"))?,
            }
        }
        Ok(())
    }

    fn push(&mut self, value: &str, path: String) {
        if !value.trim().is_empty() {
            self.spans.push(Span::new(value.trim(), Channel::Xml, Place::Xml { path }));
        }
    }
}
