use super::*;
use crate::testing::{AMERICAN, DUTCH, batch, nacha, pain001, transfer};

fn parsed(file: &str) -> PaymentFile {
    read(file.as_bytes(), &Options::default()).unwrap()
}

fn summary(file: &PaymentFile) -> Vec<String> {
    let show = |line: &Line| {
        let (account, amount) =
            (line.account.clone().map(String::from), line.amount.map(|it| it.to_string()));
        let parts = [&line.payee, &account, &amount, &line.currency, &line.reference];
        format!("{}: {}", line.position, parts.map(|it| it.as_deref().unwrap_or("?")).join(", "))
    };
    file.lines.iter().map(show).collect()
}

fn problems(file: &str) -> Vec<String> {
    parsed(file).problems.iter().map(Problem::to_string).collect()
}

fn xml() -> String {
    String::from_utf8(pain001("").write(&batch([transfer(DUTCH, "120", "EUR")])).unwrap()).unwrap()
}

fn ach() -> String {
    String::from_utf8(nacha().write(&batch([transfer(AMERICAN, "120", "USD")])).unwrap()).unwrap()
}

#[test]
fn every_kind_of_account_is_read_back_from_both_versions() {
    let accounts = [
        DUTCH,
        AMERICAN,
        "uk:200000:55779911",
        "bsb:062000:1234567",
        "ifsc:ZZZZ0001234:1234567",
        "swift:ZZZZJPJT:1234567",
    ];
    for version in ["03", "09"] {
        let batch = batch(accounts.map(|account| transfer(account, "7.5", "USD")));
        let file = pain001(&format!("version = '{version}'")).write(&batch).unwrap();
        let file = read(&file, &Options::default()).unwrap();
        let expected = (1..).zip(accounts);
        let expected = expected
            .map(|(n, it)| format!("transfer {n}: Brindle Tools, {it}, 7.50, USD, INV-4711"));
        assert_eq!(summary(&file), expected.collect::<Vec<_>>());
        assert_eq!(file.problems, []);
    }
}

#[test]
fn an_old_prefixed_file_is_read() {
    let file = "\u{feff}<p:Document xmlns:p='urn:x'><p:pain.001.001.02><p:PmtInf><p:CdtTrfTxInf>\
        <p:Amt><p:InstdAmt Ccy='USD'> 9<!-- -->0.00 </p:InstdAmt></p:Amt><p:CdtrAgt><p:FinInstnId>\
        <p:ClrSysMmbId><p:Id>USABA123456780</p:Id></p:ClrSysMmbId></p:FinInstnId></p:CdtrAgt>\
        <p:CdtrAcct><p:Id><p:PrtryAcct><p:Id>55501234</p:Id></p:PrtryAcct></p:Id></p:CdtrAcct>\
        </p:CdtTrfTxInf></p:PmtInf></p:pain.001.001.02></p:Document>";
    assert_eq!(summary(&parsed(file)), [format!("transfer 1: ?, {AMERICAN}, 90.00, USD, ?")]);
}

#[test]
fn an_edited_pain001_is_reported() {
    assert_eq!(
        problems(&xml().replace("\">120.00", "\">920.00")),
        [
            "the file: the control sum in the header is given as 120.00, but comes to 920.00",
            "the file: the control sum in block 1 is given as 120.00, but comes to 920.00",
        ]
    );
    let second = "</CdtrAcct><CdtrAcct><Id><IBAN>DE73999999990000001234</IBAN></Id></CdtrAcct>";
    let doubled = xml().replace("</CdtrAcct>", second);
    assert_eq!(problems(&doubled), ["transfer 1: has no account, or several"]);
    assert_eq!(parsed(&doubled).lines[0].account, None);
    assert!(problems(&xml().replace("CdtTrfTxInf", "DrctDbtTxInf"))[0].contains("direct debits"));
}

#[test]
fn other_xml_is_refused() {
    for (file, reason) in [
        ("<Invoice/>", "not a pain.001"),
        ("<a><b></a>", "damaged"),
        (&"<a>".repeat(100_000), "nested"),
    ] {
        assert!(read(file.as_bytes(), &Options::default()).unwrap_err().0.contains(reason));
    }
}

#[test]
fn a_nacha_file_is_read_however_its_lines_end() {
    let trimmed: Vec<_> = ach().lines().map(|line| line.trim_end().to_owned()).collect();
    for file in [ach(), ach().replace('\n', ""), trimmed.join("\r\n")] {
        let file = parsed(&file);
        assert_eq!(
            summary(&file),
            [format!("record 3: BRINDLE TOOLS, {AMERICAN}, 120.00, USD, INV-4711")]
        );
        assert_eq!(file.problems, []);
    }
}

#[test]
fn an_edited_nacha_file_is_reported() {
    let raised = problems(&ach().replace("0000012000INV", "0000092000INV"));
    assert_eq!(raised[0], "record 5: the total of credits is given as 120.00, but comes to 920.00");
    let debit = problems(&ach().replace("\n622", "\n627"));
    assert_eq!(debit[0], "record 3: is a debit of 120.00 USD, not a payment");
    let garbled = problems(&ach().replace("0000012000INV", "00000I2000INV"));
    assert_eq!(garbled[0], "record 3: the amount is not a number");

    let appended = format!("{}{}", ach(), ach().lines().nth(2).unwrap());
    assert_eq!(parsed(&appended).lines.len(), 2);
    assert!(problems(&appended)[0].contains("cut or added to"));
}

#[test]
fn a_file_cut_anywhere_is_never_sound() {
    for whole in [xml().trim_end().to_owned(), ach()[..5 * 95 + 55].to_owned()] {
        for length in 0..whole.len() {
            let cut = read(&whole.as_bytes()[..length], &Options::default());
            assert!(cut.ok().is_none_or(|file| !file.problems.is_empty()), "{length}");
        }
    }
}

#[test]
fn every_row_of_a_table_is_a_line_or_a_problem() {
    let file = format!(
        "Payment run\nPayee;IBAN;Amount;Currency;Reference\nTotal;{DUTCH};1.200,50;EUR;INV-1\n\
         Orrin;****4321;5,00;EUR;INV-2\nPell;{DUTCH};-1,00;EUR;\nTotal;;9,99;;\n"
    );
    assert_eq!(
        summary(&parsed(&file)),
        [
            format!("row 3: Total, {DUTCH}, 1200.50, EUR, INV-1"),
            "row 4: Orrin, ?, 5.00, EUR, INV-2".into(),
            format!("row 5: Pell, {DUTCH}, -1.00, EUR, ?"),
        ]
    );
    assert_eq!(
        problems(&file),
        [
            "row 4: `****4321` under `IBAN` is masked; export it in full",
            "row 6: `9,99` under `Amount` is not the sum of the payments, which is 1204.50",
            "row 5: the amount is below zero, so this is a debit and not a payment",
        ]
    );
}
