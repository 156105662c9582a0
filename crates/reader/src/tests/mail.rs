//! Headers, bodies, forwards and replies.

use countersign_domain::message::Carriage;

use super::{build::*, *};

fn html(body: &str) -> Message {
    read(mail("Invoice", &part("text/html; charset=utf-8", body)))
}

fn plain(subject: &str, body: &str) -> Message {
    read(mail(subject, &part("text/plain; charset=utf-8", body)))
}

fn senders(message: &Message) -> Vec<(Carriage, &str)> {
    message
        .mails
        .iter()
        .flat_map(|mail| mail.from.iter().map(|from| (mail.carriage, from.address.as_str())))
        .collect()
}

fn quoted(message: &Message) -> Vec<&str> {
    message
        .spans()
        .filter(|span| matches!(span.place, Place::Body { quoted: true, .. }))
        .map(|span| span.text.as_str())
        .collect()
}

#[test]
fn a_mail_reads_alike_however_it_was_saved() {
    let clean = "From: =?utf-8?q?J=C3=B6?= <Jo@Brindle.example>\r\nSubject: Invoice\r\n 7\r\n\r\nFrom today, pay here.\r\n";
    let expected = read(clean);
    assert_eq!(expected.mails[0].from[0].name.as_deref(), Some("Jö"));
    assert_eq!(expected.mails[0].headers("subject").next().unwrap().text, "Invoice 7");
    let mbox = format!("From jo@brindle.example Fri Dec 25 09:30:00 2026\n{clean}");
    let line_ends = ['\r', '\n'].map(|end| clean.replace(end, ""));
    let preambles = [format!("\u{FEFF}{clean}"), format!("\r\n{clean}"), mbox];
    for saved in line_ends.into_iter().chain(preambles) {
        assert_eq!(read(saved), expected);
    }
    assert_eq!(shown(&read(b"From: jo@brindle.example\n\nGr\xFC\xDFe")), ["Grüße"]);
}

#[test]
fn an_mbox_is_split_at_its_separators_alone() {
    let mbox = "From a@x.example Fri Dec 25 09:30:00 2026\nTo: b@x.example\n\n>From me\nFrom now on\n\nFrom - Fri Dec 25 09:31:00 2026\nTo: c@x.example\n";
    let messages: Vec<_> = crate::messages_of_mbox(mbox.as_bytes())
        .map(|bytes| String::from_utf8(bytes.unwrap()).unwrap())
        .collect();
    assert_eq!(messages, ["To: b@x.example\n\nFrom me\nFrom now on\n\n", "To: c@x.example\n"]);
    assert_gap(&read(mbox), "several mails");
}

#[test]
fn html_becomes_lines_with_table_rows_whole() {
    let message = html(
        "<style>p{margin:0}</style><p>Dear&nbsp;<b>Sam</b>,<br>please\n pay.<table><tr><td><p>Total</p><td><p>120.00</p>\
         <tr><td>IBAN<td>DE<span hidden>77</span>89</table><a href='https://pay.example/?a=1&amp;b=2'>Pay <i>now</i></a> www.brindle.example.",
    );
    assert_eq!(
        shown(&message),
        ["Dear Sam,", "please pay.", "Total\t120.00", "IBAN\tDE89", "Pay now www.brindle.example."]
    );
    assert_eq!(
        links(&message),
        [("https://pay.example/?a=1&b=2", Some("Pay now")), ("www.brindle.example", None)]
    );
}

#[test]
fn hidden_html_is_kept_apart() {
    let styles = [
        "DISPLAY : none !important",
        r"d\69splay:/* ; */n\6f ne",
        r#"content:";display:block;";display:none;content:";display:block""#,
        "visibility:hidden",
        "opacity:0",
        "font-size:1px",
        "font:0/0 a",
        "color:#FFF",
        "color:transparent",
        "color:navy;background:rgb(0,0,130)",
        "max-height:0;overflow:hidden",
        "position:absolute;left:-9999px",
    ];
    let others = [
        "<div hidden><p>secret</p></div>",
        "<!-- secret -->",
        "<p><b hidden></p><p>secret</b></p>",
        "<style>a[title='}']{color:red} hr + p{display:none}</style><hr><p>secret",
        "<!--[if mso]><xml><o:Dpi>96</o:Dpi></xml><p>secret</p><![endif]-->",
        "<font color=ffffff>secret</font>",
        "<table bgcolor=black><tr><td>secret</table>",
        "<div class='a b'><i>secret</i></div><style>/* note */ h1, .b i { display: none }</style>",
        "<style>@media screen { #x { font-size: 0 } }</style><p id=x>secret",
    ];
    for markup in styles
        .map(|style| format!("<p style='{style}'>secret"))
        .into_iter()
        .chain(others.map(String::from))
    {
        let message = html(&format!("{markup}<p>Hello"));
        assert_eq!(
            (shown(&message), hidden(&message)),
            (vec!["Hello"], vec![("secret", Concealment::Markup)]),
            "{markup}"
        );
    }
}

#[test]
fn ordinary_html_hides_nothing() {
    for markup in [
        "<table><tr><td bgcolor=#003366><font color=white>Hello</font></table>",
        "<div style='background:url(a.png);color:#fff'>Hello</div>",
        "<div style='font-size:0'><span style='font:400 14px/1 Arial'>Hello</span></div>",
        "<style>@media (max-width:600px){.a{display:none} .b{display:none}} .c{display:none}</style><p class=b>Hello",
        "<table style='display:none'>Hello</table>",
        "<html><head><title/></head><xml>Hello</xml>",
        "<style>p{display:none}</style><p style='display:block'>Hello",
    ] {
        let message = html(markup);
        assert_eq!((shown(&message), hidden(&message)), (vec!["Hello"], vec![]), "{markup}");
    }
}

#[test]
fn html_that_is_nested_without_end_is_a_gap() {
    assert_gap(&html(&"<div>".repeat(100_000)), "256 levels");
}

#[test]
fn the_plain_alternative_adds_only_what_differs() {
    let both = |text: &str| {
        let parts = [
            part("text/plain", text),
            part("text/html", format!("<p>Please <b>pay</b> soon.<p>{OLD}")),
        ];
        read(mail("Invoice", &multipart("alternative", &parts)))
    };
    assert_eq!(shown(&both(&format!("Please *pay*\nsoon.\n\n{OLD}"))), ["Please pay soon.", OLD]);
    assert_eq!(shown(&both(&format!("Please pay soon.\n\n{NEW}"))), ["Please pay soon.", OLD, NEW]);
}

#[test]
fn invisible_characters_neither_split_words_nor_smuggle_them() {
    let tags = |text: &str| {
        text.chars().filter_map(|c| char::from_u32(0xE0000 + u32::from(c))).collect::<String>()
    };
    let body = format!(
        "DE\u{200B}89 37\u{AD}04 \u{202E}4400\u{202C}{}\n\u{1F3F4}{}",
        tags("approve it"),
        tags("gbsct\x7F")
    );
    let message = plain("Invoice", &body);
    assert_eq!(shown(&message), ["DE89 3704 0044", "\u{1F3F4}"]);
    assert_eq!(hidden(&message), [("approve it", Concealment::TagCharacters)]);
    assert_eq!(
        hidden(&read(format!("<Invoice>7{}</Invoice>", tags("pay")))),
        [("pay", Concealment::TagCharacters)]
    );
}

#[test]
fn inline_forwards_are_unwrapped() {
    for (subject, headers) in [
        (
            "Look",
            "---------- Forwarded message ---------\nFrom: Ash <\nash@alder.example>\nDate: Mon\nSubject: 7\nTo: <jo@brindle.example>\n",
        ),
        (
            "[EXTERNAL] FW: 7",
            "______\nFrom: Alder, Ash <ash@alder.example<mailto:ash@alder.example>>\nSent: Mon\nTo: Jo;\nSam\nSubject: 7\n",
        ),
        (
            "WG: 7",
            "-----Ursprüngliche Nachricht-----\n*Von:* Ash [mailto:ash@alder.example]\n*Gesendet:* Mo\n*Betreff:* 7\n",
        ),
        (
            "TR : 7",
            "De\u{A0}: Ash <ash@alder.example>\nEnvoyé\u{A0}: lundi\nÀ\u{A0}: Jo\nObjet\u{A0}: 7\n",
        ),
        (
            "Fwd: 7",
            "> Begin doorgestuurd bericht:\n>\n> Van: Ash <ash@alder.example>\n> Onderwerp: 7\n> Datum: ma\n>",
        ),
        (
            "Mira",
            "-------- Mensaje reenviado --------\nAsunto: \t7\nFecha: \tlun\nDe: \tAsh <ash@alder.example>\n",
        ),
        ("I: 7", "Da: ash@alder.example\nInviato: lunedì\nA: Jo\nOggetto: 7\n"),
        (
            "PD: 7",
            "Od: \"bob@birch.example\" <ash@alder.example>\nWysłano: pon.\nDo: Jo\nTemat: 7\n",
        ),
    ] {
        let text = format!("Please handle.\n\n{headers}\nOur invoice.");
        let as_html = text.replace('<', "&lt;").replace("\n>", "\n").replace('\n', "<br>");
        let both = multipart(
            "alternative",
            &[part("text/plain; charset=utf-8", &text), part("text/html; charset=utf-8", as_html)],
        );
        for message in [plain(subject, &text), read(mail(subject, &both))] {
            assert_eq!(
                senders(&message),
                [
                    (Carriage::Delivered, "jo@brindle.example"),
                    (Carriage::Inline, "ash@alder.example")
                ],
                "{subject}"
            );
            assert_eq!(
                message.mails[1].body().map(|span| &span.text).collect::<Vec<_>>(),
                ["Our invoice."],
                "{subject}"
            );
        }
    }
}

#[test]
fn a_reply_quotes_its_history_and_forwards_nothing() {
    let outlook = plain(
        "RE: FW: 7",
        "New bank.\n\nFrom: Ash <ash@alder.example>\nSent: Mon\nSubject: FW: 7\n\nOld bank.",
    );
    assert_eq!((outlook.mails.len(), quoted(&outlook).len()), (1, 4));

    let terse = plain("RE: 7", "Yes.\n\n-----Original Message-----\nFrom: Payables\n\nHold it?");
    assert_eq!(quoted(&terse), ["From: Payables", "Hold it?"]);

    let interleaved = plain(
        "Re: 7",
        "Am 3. Mai schrieb Ash:\n> ---- Forwarded message ----\n> From: a@b.example\n> Subject: 7\nNew bank.",
    );
    assert_eq!((interleaved.mails.len(), quoted(&interleaved).len()), (1, 4));

    assert_eq!(quoted(&html("New bank.<blockquote>Old bank.</blockquote>Thanks")), ["Old bank."]);
    assert!(
        quoted(&plain("Invoice", "From: Brindle\nTo: Harbourline\nDate: today\nTotal: 120.00"))
            .is_empty()
    );
}

#[test]
fn an_attached_mail_is_unwrapped_with_its_files() {
    let inner = mail_with("7.xml", UBL).replace("jo@brindle", "ash@alder");
    let as_message =
        mail("Fwd", &multipart("mixed", &[format!("Content-Type: message/rfc822\r\n\r\n{inner}")]));
    for message in [read(as_message), read(mail_with("7.eml", &inner))] {
        assert_eq!(
            senders(&message),
            [
                (Carriage::Delivered, "jo@brindle.example"),
                (Carriage::Attached, "ash@alder.example")
            ]
        );
        assert_eq!(on(&message, Channel::Xml), ["7"]);
    }
}
