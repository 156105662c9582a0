//! Builds the cases and tokens that this crate's tests run agents on.

use alloc::sync::Arc;

use countersign_domain::{
    case::{Case, Organisation},
    evidence::{Cited, Source},
    message::{
        Bounds, Channel, Document, Format, Mail, Mailbox, Message, OnPage, PageSize, Place, Span,
        Word,
    },
    record::{Receipts, Record},
    supplier::Supplier,
    token::{Request, Token, Tool, ToolError},
};
use futures_util::{FutureExt, future::BoxFuture};
use jiff::civil::date;

use crate::prelude::*;

pub(crate) const OUR_ACCOUNT: &str = "DE89370400440532013000";
const A4: PageSize = PageSize { width: 595.0, height: 842.0 };

/// A case received by Harbourline Foods on 1 December 2026.
pub(crate) fn case(mails: Vec<Mail>, documents: Vec<Document>) -> Case {
    Case {
        message: Arc::new(Message::new(mails, documents)),
        organisation: Arc::new(Organisation {
            name: Some("Harbourline Foods Ltd".into()),
            domains: vec!["harbourlinefoods.com".into()],
            accounts: vec![OUR_ACCOUNT.parse().unwrap()],
            ..Organisation::default()
        }),
        today: date(2026, 12, 1),
        trusted_authserv: vec!["mx.harbourlinefoods.com".into()],
    }
}

/// A delivered mail. From and Reply-To are written as `Name <address>` or `address`.
pub(crate) fn mail(headers: &[(&str, &str)], body: &str) -> Mail {
    let mailboxes = |wanted: &str| {
        let values = headers.iter().filter(|(name, _)| *name == wanted);
        values.map(|(_, value)| mailbox(value)).collect()
    };
    let header = |(name, value): &(&str, &str)| {
        Span::new(*value, Channel::Mail, Place::Header { name: name.to_string() })
    };
    let line = |(text, line): (&str, u32)| {
        Span::new(text, Channel::Mail, Place::Body { line, quoted: text.starts_with('>') })
    };
    Mail {
        spans: headers.iter().map(header).chain(body.lines().zip(1..).map(line)).collect(),
        from: mailboxes("From"),
        reply_to: mailboxes("Reply-To"),
        ..Mail::default()
    }
}

fn mailbox(written: &str) -> Mailbox {
    match written.trim_end_matches('>').rsplit_once(" <") {
        Some((name, address)) => Mailbox { name: Some(name.into()), address: address.into() },
        None => Mailbox { name: None, address: written.into() },
    }
}

/// A one-page PDF laid out as the text is, on a grid of 100 columns and 60 rows. Two spaces part
/// one span from the next.
pub(crate) fn page(text: &str) -> Document {
    let mut spans = Vec::new();
    for (row, line) in text.lines().enumerate() {
        let mut column = 0;
        for cell in line.split("  ") {
            let indent = cell.len() - cell.trim_start().len();
            if !cell.trim().is_empty() {
                spans.push(phrase(cell.trim(), column + indent, row));
            }
            column += cell.chars().count() + 2;
        }
    }
    Document { format: Format::Pdf, pages: vec![A4], spans, ..Document::default() }
}

/// A visible phrase in 10-point type, at this place on the grid of [`page`].
pub(crate) fn phrase(text: &str, column: usize, row: usize) -> Span {
    let x = |byte: usize| (column + text[..byte].chars().count()) as f32 / 100.0;
    let top = (row + 1) as f32 / 60.0;
    let around = |start, end| Bounds { left: x(start), top, right: x(end), bottom: top + 0.012 };
    let mut start = 0;
    let words = text.split(' ').map(|word| {
        let bytes = start..start + word.len();
        start = bytes.end + 1;
        Word { bounds: around(bytes.start, bytes.end), bytes }
    });
    let (bounds, words) = (around(0, text.len()), words.collect());
    Span::new(
        text,
        Channel::Page,
        Place::Page(OnPage { page: 1, bounds, size: 10.0, bold: false, words }),
    )
}

/// The text that a source points at.
pub(crate) fn quote<'a>(case: &'a Case, source: &Source) -> Option<&'a str> {
    let Source::Excerpt { span, bytes } = source else { return None };
    case.message.span(*span)?.text.get(bytes.clone())
}

/// A supplier as the host's tool returns it.
pub(crate) fn on_file(supplier: Supplier) -> Cited<Supplier> {
    let source =
        Receipts::default().keep(Record::Supplier { supplier: Box::new(supplier.clone()) });
    Cited::new(supplier, source)
}

/// A token whose tool is this function.
pub(crate) fn token<R: Request>(
    answer: impl Fn(R) -> Result<R::Reply, ToolError> + Send + Sync + 'static,
) -> Token<R> {
    struct Answer<F>(F);

    impl<R: Request, F: Fn(R) -> Result<R::Reply, ToolError> + Send + Sync> Tool<R> for Answer<F> {
        fn call(&self, request: R) -> BoxFuture<'_, Result<R::Reply, ToolError>> {
            core::future::ready(self.0(request)).boxed()
        }
    }

    Token::new(Answer(answer))
}

/// Runs an agent whose tokens all answer at once.
pub(crate) fn finish<T>(agent: impl Future<Output = T>) -> T {
    agent.now_or_never().expect("no test token waits")
}
