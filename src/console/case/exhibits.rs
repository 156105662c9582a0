//! Evidence as the page lays it out: quotations under each claim, and boxes on the pictures.

use countersign_domain::{
    dossier::{DocumentInfo, Dossier, Evidence, SealedClaim},
    message::{Channel, Concealment, PageSize},
    record::Record,
    signal::{
        Weight,
        habits::{HABIT_DIFFERS, READ_AS_TAUGHT},
    },
};

/// Boxes are drawn on a picture this many units wide, whatever the size of the page.
pub(super) const PICTURE_WIDTH: f64 = 1000.0;
const BOX_PADDING: f64 = 5.0;
/// Of a caption's fixed-width type, as `case.css` sets it.
const CAPTION_LETTER: f64 = 11.0;
const CAPTION_HEIGHT: f64 = 34.0;
const CAPTION_GAP: f64 = 6.0;
const LONGEST_CAPTION: usize = 80;

pub(super) struct Finding<'a> {
    pub(super) claim: &'a SealedClaim,
    pub(super) citations: Vec<Citation<'a>>,
}

pub(super) struct Citation<'a> {
    pub(super) key: &'a str,
    pub(super) place: String,
    /// The sender's words.
    pub(super) quote: Option<&'a str>,
    pub(super) concealment: Option<&'static str>,
    /// What an outside service answered.
    pub(super) reply: Option<&'a str>,
    pub(super) supplier_id: Option<&'a str>,
    pub(super) case_id: Option<&'a str>,
}

impl<'a> Finding<'a> {
    pub(super) fn of(claim: &'a SealedClaim, dossier: &'a Dossier) -> Self {
        let cited = claim.sources.iter().filter_map(|key| dossier.evidence.get_key_value(key));
        Self { claim, citations: cited.map(Citation::of).collect() }
    }

    /// Other notes are background.
    pub(super) fn deserves_a_look(&self) -> bool {
        let notes = [HABIT_DIFFERS.name, READ_AS_TAUGHT.name];
        self.claim.weight > Weight::Note || notes.contains(&self.claim.signal.as_str())
    }

    /// The level whose colour and shape it takes, or `note`.
    pub(super) fn tone(&self) -> &'static str {
        match self.claim.weight {
            Weight::Note | Weight::Oddity => "note",
            Weight::Hold | Weight::Destination => "review",
            Weight::Deception | Weight::Decisive => "high",
        }
    }
}

impl<'a> Citation<'a> {
    fn of((key, evidence): (&'a String, &'a Evidence)) -> Self {
        let mut citation = Self {
            key,
            place: evidence.place(),
            quote: evidence.quote(),
            concealment: None,
            reply: None,
            supplier_id: None,
            case_id: None,
        };
        match evidence {
            Evidence::Page { hidden, .. } | Evidence::Text { hidden, .. } => {
                citation.concealment = hidden.map(Concealment::phrase);
            }
            Evidence::Record(Record::Lookup(lookup)) => citation.reply = Some(&lookup.reply),
            Evidence::Record(Record::Supplier { supplier }) => {
                citation.supplier_id = Some(&supplier.id);
            }
            Evidence::Record(Record::Habits { habits }) => {
                citation.supplier_id = Some(&habits.supplier_id);
            }
            Evidence::Record(Record::PastInvoice { invoice }) => {
                citation.case_id = invoice.case.as_deref();
            }
            _ => {}
        }
        citation
    }
}

pub(super) struct Exhibits<'a> {
    pub(super) pictures: Vec<Picture<'a>>,
    /// What stands in for pictures, where the case has no pages.
    pub(super) quotations: Vec<Citation<'a>>,
    chosen: String,
}

pub(super) struct Picture<'a> {
    pub(super) document: &'a DocumentInfo,
    pub(super) number: u32,
    pub(super) height: f64,
    pub(super) marks: Vec<Mark<'a>>,
}

pub(super) struct Mark<'a> {
    pub(super) key: &'a str,
    pub(super) frame: Rectangle,
    /// Spells out text that the picture does not show.
    pub(super) caption: Option<(String, Rectangle)>,
}

pub(in crate::console) struct Rectangle {
    pub(in crate::console) x: f64,
    pub(in crate::console) y: f64,
    pub(in crate::console) width: f64,
    pub(in crate::console) height: f64,
}

impl<'a> Exhibits<'a> {
    pub(super) fn of(dossier: &'a Dossier, chosen: Option<String>) -> Self {
        let pages = dossier.documents.iter().flat_map(|document| {
            (1..).zip(&document.pages).map(move |(number, size)| (document, number, *size))
        });
        let pages = pages.filter(|(document, number, _)| {
            document.part.as_ref().is_none_or(|part| part.has_page(*number))
        });
        let picture = |(document, number, size)| Picture::of(dossier, document, number, size);
        let pictures: Vec<_> = pages.map(picture).collect();
        let quoted = dossier.evidence.iter().filter(|(_, it)| it.quote().is_some());
        let mut quotations: Vec<_> =
            quoted.filter(|_| pictures.is_empty()).map(Citation::of).collect();
        quotations.sort_by_key(|citation| (citation.key.len(), citation.key));
        Self { pictures, quotations, chosen: chosen.unwrap_or_else(|| first_choice(dossier)) }
    }

    pub(super) fn is_lit(&self, key: &str) -> bool {
        self.chosen.split(' ').any(|chosen| chosen == key)
    }

    pub(super) fn is_chosen(&self, sources: &[String]) -> bool {
        self.chosen == sources.join(" ")
    }
}

/// The weightiest finding that is on a page, or else what a signer has to look at.
fn first_choice(dossier: &Dossier) -> String {
    let is_on_a_page =
        |key: &String| matches!(dossier.evidence.get(key), Some(Evidence::Page { .. }));
    let mut findings = dossier.claims.iter().filter(|claim| claim.weight > Weight::Note);
    if let Some(claim) = findings.find(|claim| claim.sources.iter().any(is_on_a_page)) {
        return claim.sources.join(" ");
    }
    let amount = dossier.fields.payable().into_iter().flat_map(|amount| &amount.sources);
    let accounts = dossier.fields.accounts.iter().flat_map(|account| &account.sources);
    amount.chain(accounts).cloned().collect::<Vec<_>>().join(" ")
}

impl<'a> Picture<'a> {
    fn of(dossier: &'a Dossier, of: &'a DocumentInfo, number: u32, size: PageSize) -> Self {
        let height = picture_height(size);
        let mark = |(key, evidence): (&'a String, &Evidence)| match evidence {
            Evidence::Page { document, page, bounds, quote, channel, hidden }
                if (*document, *page) == (of.index, number) =>
            {
                let frame = Rectangle::around(*bounds, height);
                let caption = why_unseen(*channel, *hidden)
                    .map(|why| caption(&format!("{why}: {quote}"), &frame, height));
                Some(Mark { key, frame, caption })
            }
            _ => None,
        };
        let marks = dossier.evidence.iter().filter_map(mark).collect();
        Self { document: of, number, height, marks }
    }
}

pub(super) fn picture_height(size: PageSize) -> f64 {
    (PICTURE_WIDTH * f64::from(size.height / size.width.max(1.0))).round()
}

impl Rectangle {
    pub(super) fn around([left, top, right, bottom]: [f64; 4], picture_height: f64) -> Self {
        Self {
            x: (left * PICTURE_WIDTH - BOX_PADDING).round(),
            y: (top * picture_height - BOX_PADDING).round(),
            width: ((right - left) * PICTURE_WIDTH + 2.0 * BOX_PADDING).round(),
            height: ((bottom - top) * picture_height + 2.0 * BOX_PADDING).round(),
        }
    }
}

fn why_unseen(channel: Channel, hidden: Option<Concealment>) -> Option<&'static str> {
    match (channel, hidden) {
        (Channel::EarlierRevision, _) => Some("Earlier revision"),
        (_, Some(Concealment::Covered)) => Some("Underneath"),
        (_, Some(_)) => Some("Hidden"),
        (Channel::Qr, None) => Some("QR code"),
        _ => None,
    }
}

/// Below the box if there is room, and never off the picture.
fn caption(text: &str, frame: &Rectangle, picture_height: f64) -> (String, Rectangle) {
    let mut shown: String = text.chars().take(LONGEST_CAPTION).collect();
    if shown.len() < text.len() {
        shown.push('…');
    }
    let width = (shown.chars().count() + 2) as f64 * CAPTION_LETTER;
    let below = frame.y + frame.height + CAPTION_GAP;
    let fits = below + CAPTION_HEIGHT <= picture_height;
    let y = if fits { below } else { frame.y - CAPTION_GAP - CAPTION_HEIGHT };
    let x = frame.x.min(PICTURE_WIDTH - width).max(0.0);
    (shown, Rectangle { x, y, width, height: CAPTION_HEIGHT })
}
