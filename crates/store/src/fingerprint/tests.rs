use super::fingerprint;

const MAIL: &str = "\
From: \"Name Tools\" <accounts@name.example>
To: ap@buyer.example
Subject: Invoice 1042
Date: Tue, 1 Sep 2026 09:00:00 +0000
Message-ID: <1042@name.example>
Content-Type: multipart/mixed; boundary=outer

--outer
Content-Type: text/plain; charset=utf-8

Grüße,
and the invoice.
--outer
Content-Type: application/pdf
Content-Disposition: attachment; filename=1042.pdf
Content-Transfer-Encoding: base64

JVBERi0xLjc=
--outer--
";

fn print(mail: &str) -> Option<String> {
    fingerprint(mail.as_bytes())
}

fn changed(from: &str, to: &str) -> String {
    assert!(MAIL.contains(from), "{from}");
    MAIL.replace(from, to)
}

#[test]
fn the_way_that_a_mail_took_does_not_count() {
    let latin = "iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\nGr=FC=DFe";
    let copies = [
        format!("Received: from a\n\tby b\nAuthentication-Results: b; dmarc=pass\n{MAIL}"),
        changed("\n", "\r\n"),
        changed("outer", "another"),
        changed("outer\n\n", "outer\n\nThis is a multi-part message.\n"),
        changed("utf-8\n\nGrüße", latin),
        changed("JVBERi0x", "JVBE\nRi0x"),
        changed("Invoice 1042", "=?utf-8?q?Invoice_1042?="),
        changed("ap@buyer.example", "Payables <AP@buyer.example>"),
        changed("09:00:00 +0000", "11:00:00 +0200"),
    ];
    assert!(print(MAIL).is_some());
    for copy in copies {
        assert_eq!(print(&copy), print(MAIL), "{copy}");
    }
}

#[test]
fn whatever_a_forger_would_change_counts() {
    let forgeries = [
        format!("Reply-To: accounts@narne.example\n{MAIL}"),
        format!("From: accounts@narne.example\n{MAIL}"),
        format!("Cc: boss@narne.example\n{MAIL}"),
        format!("Authentication-Results: b; DMARC = fail\n{MAIL}"),
        format!("PK\x03\x04: an archive\n{MAIL}"),
        format!("{MAIL}--outer\n\nA part after the end\n--outer--\n"),
        changed("Name Tools", "Name Tools Finance"),
        changed("Invoice 1042", "Invoice 1042, new bank"),
        changed("and the invoice", "and our new account"),
        changed("JVBERi0xLjc=", "JVBERi0xLjY="),
        changed("1042.pdf", "1042.pdf.exe"),
        changed("text/plain", "text/html"),
        changed("--outer--", "--outer\nContent-Type: text/html\n\nPay here\n--outer--"),
        changed("application/pdf\n", "text/html\nContent-Type: application/pdf\n"),
        changed("<1042@", "<1043@"),
    ];
    for forgery in forgeries {
        assert_ne!(print(&forgery), print(MAIL), "{forgery}");
    }
}

#[test]
fn only_a_regular_mail_with_a_message_id_has_one() {
    for other in ["", "%PDF-1.7\n\n", &changed("Message-ID", "X-ID"), &changed("--outer--", "")] {
        assert_eq!(print(other), None, "{other}");
    }
}

#[test]
fn nesting_and_damage_are_harmless() {
    let head = "From: a@name.example\nMessage-ID: <1@name.example>\n";
    assert!(
        print(&(head.to_owned() + &"Content-Type: message/rfc822\n\n".repeat(50_000))).is_some()
    );

    let opening = |n| format!("Content-Type: multipart/mixed; boundary=b{n}x\n\n--b{n}x\n");
    let closing = |n| format!("\n--b{n}x--");
    let nested: String = (0..5_000).map(opening).chain((0..5_000).rev().map(closing)).collect();
    assert_eq!(print(&(head.to_owned() + &nested)), None);

    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..2_000 {
        let mut damaged = MAIL.as_bytes().to_vec();
        for _ in 0..3 {
            let at = random.usize(..damaged.len());
            damaged[at] = b"\n\r-=: \xFF9"[random.usize(..8)];
        }
        assert_eq!(fingerprint(&damaged), fingerprint(&damaged));
    }
}
