//! Seeded mutations of a file of each kind. Set `FUZZ_ROUNDS` for a longer run.

use image::ImageFormat;

use super::{build::*, wrappings::*, *};

const ROUNDS: u64 = 40;
/// Fragments that take a parser down its rarer paths.
const FRAGMENTS: [&str; 24] = [
    "0",
    "-1",
    " 99999999999 ",
    " 0.00001 ",
    "é",
    "\u{202E}",
    "\u{E0041}",
    "\u{200B}",
    "\n",
    "\r\n\r\n",
    "<",
    ">",
    "{",
    "}",
    "\\",
    ":",
    "\"",
    "<td>",
    "</div>",
    "<!--",
    " q ",
    " Q ",
    " 0 0 0 0 0 0 cm ",
    " W n ",
];

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed ^ mixed >> 31) as usize % limit.max(1)
    }

    fn mutate(&mut self, seed: &[u8]) -> Vec<u8> {
        let mut bytes = seed.to_vec();
        for _ in 0..=self.below(4) {
            let start = self.below(bytes.len());
            let end = bytes.len().min(start + self.below(12));
            let (removed, inserted) = match self.below(5) {
                0 => (start..end, Vec::new()),
                1 => (start..start, bytes[start..end].repeat(self.below(20))),
                2 => (start..start, FRAGMENTS[self.below(FRAGMENTS.len())].into()),
                3 => (start..end, vec![[0, 0xFF][self.below(2)]; end - start]),
                _ => (start..bytes.len().min(start + 1), vec![self.below(256) as u8]),
            };
            bytes.splice(removed, inserted);
        }
        bytes
    }
}

/// A seed, and how its mutations are wrapped so that they reach the parser meant.
type Target = (Vec<u8>, fn(&[u8]) -> Vec<u8>);

fn targets() -> Vec<Target> {
    let content = format!(
        "{} q 40 0 0 40 45 690 cm /I Do Q 1 g 90 695 60 16 re f 0 g 9 w 1 1 m 90 90 l 5 9 7 3 2 8 c B 2 Tc {}",
        text(50, 700, OLD),
        text(50, 700, NEW),
    );
    let annotated = Pdf::new(&content)
        .annotations("<</Subtype/FreeText/C[1]/Rect[1 2 90 40]/Contents(a)>>")
        .embedding(UBL.as_bytes());
    let html = "<style>@media screen{.a b{color:#fff;font:1em/2 a}}</style><table><tr><td class=a><b>é</b><a href=http://a.example>b</a>\
                </table><!--[if mso]><p>c<![endif]--><blockquote style='opacity:.5'><img src='data:a;base64,QQ=='>d";
    let forward = "é www.a.example\n-- Forwarded message --\nFrom: A <a@a.example>\nTo: b,\nc\nSubject: Fwd: d\n\nOn 1 May, A wrote:\n> e";
    let bare: fn(&[u8]) -> Vec<u8> = <[u8]>::to_vec;
    vec![
        (content.into(), |content| {
            Pdf::default().object(CONTENT, stream("", content)).picture(&qr("a")).bytes()
        }),
        (revised(annotated.bytes(), &text(50, 700, NEW)), bare),
        (html.into(), |html| mail("7", &part("text/html", html)).into()),
        (forward.into(), |text| mail("Fwd: 7", &part("text/plain", text)).into()),
        (RTF.into(), |rtf| {
            tnef(&String::from_utf8_lossy(rtf).replace(|c: char| !c.is_ascii(), ""), "a", b"b")
        }),
        (
            format!(
                "From a Fri Dec 25 09:30:00 2026\n{}",
                mail_with("a.eml", mail_with("7.xml", UBL))
            )
            .into(),
            bare,
        ),
        (format!("<?xml version='1.0' encoding='latin1'?><!-- a -->{UBL}").into(), bare),
        (tnef(RTF, "a", UBL.as_bytes()), bare),
        (outlook_file(), bare),
        (pkcs7(2, UBL.as_bytes()), bare),
        (zip(&[("a", UBL.as_bytes())]), bare),
        (encoded(&qr("a"), ImageFormat::Tiff), bare),
    ]
}

fn is_sound(message: &Message) -> bool {
    let is_placed = |span: &Span| match &span.place {
        Place::Page(on) => {
            on.size.is_finite()
                && on.words.iter().all(|word| span.text.get(word.bytes.clone()).is_some())
        }
        _ => true,
    };
    let is_accounted_for = !message.mails.is_empty() || !message.documents.is_empty();
    is_accounted_for
        && message.spans().all(is_placed)
        && !gaps(message).contains(&crate::BROKE_THE_READER)
}

#[test]
fn mutated_files_break_nothing() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(ROUNDS, |rounds| rounds.parse().unwrap());
    let mut broken = Vec::new();
    for (target, (seed, wrap)) in targets().into_iter().enumerate() {
        let breaks = |&round: &u64| !is_sound(&read(wrap(&Random(round).mutate(&seed))));
        broken.extend((0..rounds).filter(breaks).map(|round| (target, round)));
    }
    assert_eq!(broken, []);
}
