//! XML, archives, Outlook's formats, signatures, and files that cannot be read.

use base64::Engine;
use countersign_domain::message::{Carriage, Format};

use super::{build::*, *};
use crate::limits;

pub(super) const RTF: &str = r"{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f0 Arial;}}{\*\htmltag64 <p>}\htmlrtf {\b x}\htmlrtf0 Gr\'fc\u223?e{\*\htmltag72 </p><p hidden>}secret}";

#[test]
fn xml_is_flattened_to_paths() {
    let message = read(
        r#"<a:Invoice xmlns:a="urn:a"><Sum currencyID="EUR"> 1<!-- -->20 </Sum><Pay/><Pay><ID><![CDATA[A&B]]></ID></Pay></a:Invoice>"#,
    );
    let expected = [
        ("/Invoice/Sum", "120"),
        ("/Invoice/Sum/@currencyID", "EUR"),
        ("/Invoice/Pay[2]/ID", "A&B"),
    ];
    let values: Vec<_> =
        message.spans().map(|span| (span.place.clone(), span.text.as_str())).collect();
    assert_eq!(values, expected.map(|(path, text)| (Place::Xml { path: path.into() }, text)));
}

#[test]
fn xml_is_read_in_any_encoding() {
    let declared = |encoding: &str| {
        format!("<?xml version='1.0' encoding='{encoding}'?>\r\n<Invoice>Łódź</Invoice>\n")
    };
    let latin2 = encoding_rs::ISO_8859_2.encode(&declared("ISO-8859-2")).0.into_owned();
    let as_text = mail("7", &multipart("mixed", &[part("text/xml; name=7.xml", &latin2)]));
    let marked = format!("\u{FEFF}{}", declared("UTF-16"));
    for file in [
        latin2,
        as_text.into(),
        utf16(&marked),
        utf16(&declared("UTF-16")),
        marked.into(),
        format!("\n {}", declared("UTF-8")).into(),
    ] {
        assert_eq!(shown(&read(file)), ["Łódź"]);
    }
}

#[test]
fn what_cannot_be_read_is_one_document_with_its_cause() {
    for (file, cause) in [
        (Vec::new(), "empty"),
        (vec![0, 1, 2, 3, 4, 5, 6, 7], "not a kind of file"),
        ("some words".into(), "not a mail"),
        ("<Invoice><ID>".into(), "damaged"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>".into(), "DTD"),
        ("<a>".repeat(100_000).into(), "256 levels"),
        ("<a b='/>'>".repeat(100_000).into(), "256 levels"),
        ("<a><!--</a>-->".repeat(100_000).into(), "256 levels"),
        (zip(&[("Index/Document.iwa", b"?")]), "Office"),
        (zip(&[("content.xml", b"\x9C encrypted")]), "damaged"),
        (mail("7", &part("text/plain", "> begin 644 7.pdf")).into(), "encoded in its text"),
        (compound(&[("WordDocument", vec![1])]), "Office"),
        (zip(&[]), "nothing that could be read"),
        (b"\0\0\0\x18ftypheic".to_vec(), "HEIC"),
        (mail_with("smime.p7m", pkcs7(3, b"?")).into(), "encrypted"),
        (mail("7", &part("text/plain", "-----BEGIN PGP MESSAGE-----")).into(), "encrypted"),
        (mail_with("7.pdf", "not found").into(), "named as a PDF"),
        (mail_with("7.html", "<html><script>show()</script>").into(), "web page"),
        (mail_with("7.svg", "<svg><path d='M0 0'/></svg>").into(), "drawing"),
    ] {
        let message = read(file);
        assert_gap(&message, cause);
        assert_eq!(message.documents.len(), 1, "{cause}");
    }
}

#[test]
fn files_are_known_by_content_and_litter_is_left_out() {
    let pdf = Pdf::new(&text(50, 700, OLD)).bytes();
    let archive = zip(&[
        ("may/7.txt", &pdf),
        ("copy.pdf", &pdf),
        ("7.pdf", UBL.as_bytes()),
        ("note", NEW.as_bytes()),
        ("__MACOSX/._7.pdf", b"\0\x05\x16\x07\0\x02"),
        ("jo.vcf", b"BEGIN:VCARD\r\nEND:VCARD"),
        ("due.ics", b"BEGIN:VCALENDAR\r\nEND:VCALENDAR"),
        ("smime.p7s", &pkcs7(2, b"")),
    ]);
    let message = read(mail_with("all.dat", archive));
    let found: Vec<_> = message
        .documents
        .iter()
        .map(|document| (document.name.as_deref().unwrap(), document.format))
        .collect();
    assert_eq!(found, [("7.txt", Format::Pdf), ("7.pdf", Format::Xml), ("note", Format::Text)]);
    assert!(gaps(&message).is_empty());
}

#[test]
fn each_limit_is_named() {
    let nested = (0..=limits::NESTING).fold(UBL.into(), |inner: Vec<u8>, _| zip(&[("a", &inner)]));
    assert_gap(&read(nested), "12 mails and archives");
    assert_gap(
        &read(mail("7", &"Content-Type: message/rfc822\n\n".repeat(50_000))),
        "12 mails and archives",
    );

    let parts: Vec<_> = (0..limits::ATTACHMENTS + 5)
        .map(|number| part("text/xml", format!("<a>{number}</a>")))
        .collect();
    assert_gap(&read(mail("7", &multipart("mixed", &parts))), "1000 files");

    let mut bomb = zip(&[("a", b"0")]);
    let directory = memchr::memmem::find(&bomb, b"PK\x01\x02").unwrap();
    bomb[directory + 24..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_gap(&read(bomb), "256 MB");
}

#[test]
fn a_mails_words_count_again_with_each_further_file() {
    let mail = |files: usize| {
        let body = "word ".repeat(limits::WORDS * 2 / 5);
        let file = |number| {
            format!(
                "--b\r\nContent-Disposition: attachment; filename=a.txt\r\n\r\nNote {number}\r\n"
            )
        };
        let files: String = (0..files).map(file).collect();
        read(format!(
            "From: a@b.example\r\nSubject: Notes\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n\
             --b\r\n\r\n{body}\r\n{files}--b--\r\n"
        ))
    };
    let within = mail(2);
    assert!(gaps(&within).is_empty() && crate::weight(&within) > limits::WORDS * 4 / 5);
    assert_gap(&mail(3), "1000000 words");
}

#[test]
fn a_file_past_the_limit_on_words_leaves_room_for_the_next() {
    let rows = |figure: &str| format!("{figure},").repeat(limits::WORDS / 2 + 1);
    let archive =
        zip(&[("a", rows("1").as_bytes()), ("b", rows("2").as_bytes()), ("c", UBL.as_bytes())]);
    let message = read(archive);
    assert_gap(&message, "1000000 words");
    assert_eq!(message.documents.iter().map(|it| it.spans.len()).collect::<Vec<_>>(), [1, 0, 1]);
}

#[test]
fn finvoice_may_follow_a_soap_frame_and_name_a_dtd() {
    let file = "<Envelope><To>1</To></Envelope>\n<?xml version='1.0'?>\n\
        <!DOCTYPE Finvoice SYSTEM 'Finvoice.dtd'><Finvoice><Number>7</Number></Finvoice>";
    let paths = ["/Envelope/To", "/Finvoice/Number"].map(|path| Place::Xml { path: path.into() });
    assert_eq!(read(file).spans().map(|span| span.place.clone()).collect::<Vec<_>>(), paths);
    assert_gap(&read("<a>1</a> and words outside it"), "damaged");
}

#[test]
fn a_token_in_a_body_stays_text_and_a_file_in_it_can_be_shown() {
    let token = "Zk9xT3vQ1mBc7HdLw2RyUe5NaJs8GpXi4KoVb6Mt0Yq1";
    assert_eq!(shown(&read(mail("7", &part("text/plain", token)))), [token]);

    let pdf = Pdf::new(&text(50, 700, OLD)).bytes();
    let original = mail_with("note.txt", base64::prelude::BASE64_STANDARD.encode(pdf));
    let message = read(&original);
    assert_eq!(shown(&message), ["Attached.", OLD]);
    assert!(crate::render(original.as_bytes(), &message.documents[0].sha256, 1).is_ok());
}

#[test]
fn signed_content_is_the_same_mail() {
    let content =
        multipart("mixed", &[part("text/plain", "Attached."), part("text/xml; name=7.xml", UBL)]);
    let message = read(mail("7", &part("application/pkcs7-mime", pkcs7(2, content.as_bytes()))));
    assert_eq!((message.mails.len(), shown(&message)), (1, vec!["Attached.", "7"]));
    assert_eq!(shown(&read(pkcs7(2, UBL.as_bytes()))), ["7"]);
}

#[test]
fn winmail_dat_gives_up_its_body_and_files() {
    let message = read(mail_with("winmail.dat", tnef(RTF, "Rechnung 7.xml", UBL.as_bytes())));
    assert_eq!((message.mails.len(), shown(&message)), (1, vec!["Grüße", "Attached.", "7"]));
    assert_eq!(hidden(&message), [("secret", Concealment::Markup)]);
    assert_eq!(message.documents[0].name.as_deref(), Some("Rechnung 7.xml"));
}

pub(super) fn outlook_file() -> Vec<u8> {
    let inner = |name| format!("__attach_version1.0_#00000000/$3701000D/{name}");
    compound(&[
        ("__properties_version1.0", vec![0; 32]),
        ("$0C1A001F", utf16("Jo")),
        ("$0C1F001F", utf16("/O=BRINDLE/CN=JO")),
        ("$5D01001F", utf16("jo@brindle.example")),
        ("$1000001F", utf16("Please handle.")),
        (&inner("__properties_version1.0"), vec![0; 24]),
        (&inner("$007D001F"), utf16("From: ash@alder.example\r\nReply-To: ash@birch.example\r\n")),
        (&inner("$10130102"), "<p>Our invoice.</p>".into()),
        (&inner("__attach_version1.0_#00000000/$37010102"), UBL.into()),
    ])
}

#[test]
fn an_outlook_file_is_a_mail() {
    let message = read(outlook_file());
    assert_eq!(shown(&message), ["Please handle.", "Our invoice.", "7"]);
    let [outer, inner] = &message.mails[..] else { panic!("{:?}", message.mails) };
    assert_eq!(
        (outer.carriage, outer.from[0].address.as_str()),
        (Carriage::Delivered, "jo@brindle.example")
    );
    assert_eq!(
        (inner.carriage, inner.reply_to[0].address.as_str()),
        (Carriage::Attached, "ash@birch.example")
    );
}

#[test]
fn uncompressed_rtf_is_read_whatever_size_it_states() {
    let rtf = [b"\xFF\0\0\0\xFF\0\0\0MELA\0\0\0\0", RTF.as_bytes()].concat();
    let file = compound(&[("__properties_version1.0", vec![0; 32]), ("$10090102", rtf)]);
    assert_eq!(shown(&read(file)), ["Grüße"]);
}
