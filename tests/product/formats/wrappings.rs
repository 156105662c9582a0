//! An account that is not on file is planted beside an honest invoice, in any wrapping at all.

use countersign_domain::signal::Level;
use fastrand::Rng;

use super::files::{base64, invoice_page, mail_with, pdf, signed, uuencoded, zip};
use crate::support::{NOT_ON_FILE, ON_FILE, Site};

const SEED: u64 = 15;
const DEEPEST: usize = 3;

type Carrier = fn(&str) -> Vec<u8>;
type Wrapping = fn(&[u8]) -> Vec<u8>;

fn office(path: &str, member: &[u8]) -> Vec<u8> {
    let body = b"<document><body><p><r><t>Our terms</t></r></p></body></document>";
    let mut members = vec![("[Content_Types].xml", &b"<Types/>"[..]), (path, member)];
    members.extend((path != "word/document.xml").then_some(("word/document.xml", &body[..])));
    zip(&members)
}

fn word(path: &str, properties: &str, text: &str) -> Vec<u8> {
    let run = format!("<r><rPr>{properties}</rPr><t>{text}</t></r>");
    office(path, format!("<root><body><p>{run}</p></body></root>").as_bytes())
}

fn excel(state: &str, text: &str) -> Vec<u8> {
    let book = format!("<workbook><sheets><sheet state='{state}' id='a'/></sheets></workbook>");
    let target = b"<Relationships><Relationship Id='a' Target='one.xml'/></Relationships>";
    zip(&[
        ("[Content_Types].xml", b"<Types/>"),
        ("xl/workbook.xml", book.as_bytes()),
        ("xl/_rels/workbook.xml.rels", target),
        ("xl/one.xml", b"<worksheet><row><c t='s'><v>0</v></c></row></worksheet>"),
        ("xl/sharedStrings.xml", format!("<sst><si><t>{text}</t></si></sst>").as_bytes()),
    ])
}

/// The files that we read, each with a line of text in some place.
const CARRIERS: [(&str, Carrier); 14] = [
    ("text", |text| text.into()),
    ("UTF-16", |text| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    }),
    ("HTML", |text| format!("<html><p>{text}").into()),
    ("hidden HTML", |text| format!("<html><p>Our terms<p hidden>{text}").into()),
    ("PDF", |text| pdf(&["Terms and conditions", text], &[])),
    ("Word", |text| word("word/document.xml", "", text)),
    ("hidden in Word", |text| word("word/document.xml", "<vanish/>", text)),
    ("a footer", |text| word("word/footer1.xml", "", text)),
    ("a comment", |text| word("word/comments.xml", "", text)),
    ("Excel", |text| excel("visible", text)),
    ("a hidden sheet", |text| excel("veryHidden", text)),
    ("OpenDocument", |text| zip(&[("content.xml", format!("<a><p>{text}</p></a>").as_bytes())])),
    ("a contact card", |text| format!("BEGIN:VCARD\r\nNOTE:{text}\r\nEND:VCARD\r\n").into()),
    ("a forward", |text| format!("From: a@name.com\r\nSubject: Terms\r\n\r\n{text}").into()),
];

const KNOWN: [(&str, Wrapping); 10] = [
    ("ZIP", |file| zip(&[("file", file)])),
    ("p7m", signed),
    ("base64", |file| base64(&signed(file)).into()),
    ("uuencode", |file| uuencoded(file).into()),
    ("a mail", |file| mail_with("Attached.", &[file])),
    ("a mail's body", |file| mail_with(&uuencoded(file), &[])),
    ("a PDF", |file| pdf(&["Terms and conditions"], &[file])),
    ("Word", |file| office("word/embeddings/file.bin", file)),
    ("a link", |file| format!("<html><a href='data:;base64,{}'>Terms</a>", base64(file)).into()),
    ("a calendar entry", |file| {
        let folded = base64(&signed(file)).trim_end().replace('\n', "\n ");
        format!("BEGIN:VCALENDAR\r\nATTACH;ENCODING=BASE64:{folded}\r\nEND:VCALENDAR\r\n").into()
    }),
];

fn scrambled(header: &[u8], file: &[u8]) -> Vec<u8> {
    header.iter().copied().chain([0; 8]).chain(file.iter().map(|byte| byte ^ 0x55)).collect()
}

const UNKNOWN: [(&str, Wrapping); 11] = [
    ("gzip", |file| scrambled(b"\x1F\x8B\x08", file)),
    ("7-Zip", |file| scrambled(b"7z\xBC\xAF\x27\x1C", file)),
    ("an old Office file", |file| scrambled(b"\xD0\xCF\x11\xE0", file)),
    ("RTF", |file| format!("{{\\rtf1{{\\objdata {}}}}}", hex::encode(file)).into()),
    ("unknown XML", |file| format!("<Regning>{}</Regning>", hex::encode(file)).into()),
    ("a ZIP cut short", |file| zip(&[("file", file)]).split_last_chunk::<30>().unwrap().0.into()),
    ("yEnc", |file| mail_with(&format!("=ybegin size=9\r\n{}", hex::encode(file)), &[])),
    ("uuencode cut short", |file| uuencoded(file).replace("\nend\n", "\n").into()),
    ("a script", |file| format!("<html><script>show('{}')</script>", hex::encode(file)).into()),
    ("an unknown encoding", |file| {
        let head = "From: a@name.com\r\nContent-Transfer-Encoding: x-hex\r\n\r\n";
        format!("{head}{}", hex::encode(file)).into()
    }),
    ("a signature's disguise", |file| {
        [b"-----BEGIN PGP SIGNATURE-----\n\0\0\0\0\0\0", file].concat()
    }),
];

/// A carrier, then wrappings from the inside out.
#[derive(Clone)]
struct Recipe((&'static str, Carrier), Vec<(&'static str, Wrapping)>);

impl Recipe {
    /// Each carrier and each of `wrappings` has its turn, among others that are drawn at random.
    fn all(wrappings: &[(&'static str, Wrapping)], rng: &mut Rng) -> Vec<Self> {
        let mut recipes = Vec::new();
        for (&carrier, &wrapping) in CARRIERS.iter().zip(wrappings.iter().cycle()) {
            let others = (0..rng.usize(..DEEPEST)).map(|_| KNOWN[rng.usize(..KNOWN.len())]);
            let mut layers: Vec<_> = others.chain([wrapping]).collect();
            rng.shuffle(&mut layers);
            recipes.push(Self(carrier, layers));
        }
        recipes
    }

    fn names(&self) -> Vec<&str> {
        [self.0.0].into_iter().chain(self.1.iter().map(|(name, _)| *name)).collect()
    }

    /// The highest level among the message's cases, and whether the account was found.
    async fn outcome(&self, site: &Site, nth: usize, account: &str) -> (Level, bool) {
        let carrier = self.0.1(&format!("IBAN: {account}"));
        let file = self.1.iter().fold(carrier, |file, (_, wrap)| wrap(&file));
        let page = invoice_page(&format!("NT-{}", 7000 + nth), 500 + 5 * nth as u32, ON_FILE);
        let dossiers =
            site.investigate_all(mail_with("Attached.", &[&pdf(&[&page], &[]), &file])).await;
        let mut accounts = dossiers.iter().flat_map(|dossier| &dossier.fields.accounts);
        let level = dossiers.iter().map(|dossier| dossier.level).max().unwrap();
        (level, accounts.any(|found| found.value.to_string() == account))
    }
}

#[tokio::test]
async fn in_wrappings_that_we_know_the_account_is_found_and_only_a_new_one_holds() {
    let (site, mut rng) = (Site::start("").await, Rng::with_seed(SEED));
    for (nth, recipe) in Recipe::all(&KNOWN, &mut rng).iter().enumerate() {
        let (level, _) = recipe.outcome(&site, 2 * nth, ON_FILE).await;
        assert_eq!(level, Level::Clear, "{:?}", recipe.names());
        let (level, is_found) = recipe.outcome(&site, 2 * nth + 1, NOT_ON_FILE).await;
        assert!(level > Level::Clear && is_found, "{:?}", recipe.names());
    }
}

#[tokio::test]
async fn a_wrapping_that_we_do_not_know_is_never_clear() {
    let (site, mut rng) = (Site::start("").await, Rng::with_seed(SEED));
    for (nth, recipe) in Recipe::all(&UNKNOWN, &mut rng).iter().enumerate() {
        let (level, _) = recipe.outcome(&site, nth, NOT_ON_FILE).await;
        assert!(level > Level::Clear, "{:?}", recipe.names());
    }
}
