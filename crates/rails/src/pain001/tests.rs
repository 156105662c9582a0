use super::*;
use crate::testing::{AMERICAN, DUTCH, batch, pain001, transfer};

const QR_IBAN: &str = "CH0731998000000004711";
const QRR: &str = "00 00000 00000 00000 00000 47119";

/// The file without its indentation.
fn written(payer: &Pain001, transfers: impl IntoIterator<Item = Transfer>) -> String {
    let file = String::from_utf8(payer.write(&batch(transfers)).unwrap()).unwrap();
    file.lines().map(str::trim).collect()
}

fn referenced(account: &str, currency: &str, reference: &str) -> Transfer {
    Transfer { payment_reference: Some(reference.into()), ..transfer(account, "120", currency) }
}

#[test]
fn a_sepa_transfer_is_written_in_the_schemas_order() {
    let transfer = Transfer {
        payee: "Müller & Søn <BV>".into(),
        country: Some("NL".into()),
        address: Address::from_line("Kade 4, 1000 AA Amsterdam", "NL"),
        ..referenced(DUTCH, "EUR", "rf37 inv4 711")
    };
    let expected = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\
        <Document xmlns=\"urn:iso:std:iso:20022:tech:xsd:pain.001.001.09\"><CstmrCdtTrfInitn>\
        <GrpHdr><MsgId>RUN-17</MsgId><CreDtTm>2027-01-04T09:00:00Z</CreDtTm><NbOfTxs>1</NbOfTxs>\
        <CtrlSum>120.00</CtrlSum><InitgPty><Nm>Quillon GmbH</Nm></InitgPty></GrpHdr>\
        <PmtInf><PmtInfId>RUN-17-1</PmtInfId><PmtMtd>TRF</PmtMtd><NbOfTxs>1</NbOfTxs>\
        <CtrlSum>120.00</CtrlSum><PmtTpInf><SvcLvl><Cd>SEPA</Cd></SvcLvl></PmtTpInf>\
        <ReqdExctnDt><Dt>2027-01-05</Dt></ReqdExctnDt><Dbtr><Nm>Quillon GmbH</Nm></Dbtr>\
        <DbtrAcct><Id><IBAN>DE73999999990000001234</IBAN></Id></DbtrAcct>\
        <DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt>\
        <ChrgBr>SLEV</ChrgBr><CdtTrfTxInf><PmtId><EndToEndId>PAY-1</EndToEndId></PmtId>\
        <Amt><InstdAmt Ccy=\"EUR\">120.00</InstdAmt></Amt><Cdtr><Nm>Muller + Son BV</Nm>\
        <PstlAdr><StrtNm>Kade 4</StrtNm><PstCd>1000 AA</PstCd><TwnNm>Amsterdam</TwnNm>\
        <Ctry>NL</Ctry></PstlAdr></Cdtr><CdtrAcct><Id><IBAN>NL61ZZZZ0000004321</IBAN></Id></CdtrAcct>\
        <RmtInf><Strd><CdtrRefInf><Tp><CdOrPrtry><Cd>SCOR</Cd></CdOrPrtry></Tp>\
        <Ref>RF37INV4711</Ref></CdtrRefInf></Strd></RmtInf></CdtTrfTxInf></PmtInf>\
        </CstmrCdtTrfInitn></Document>";
    assert_eq!(written(&pain001(""), [transfer]), expected);
}

#[test]
fn version_03_has_its_own_date_and_bic() {
    let file = written(&pain001("version = '03'\nbic = 'ZZZZDEFF'"), [transfer(DUTCH, "1", "EUR")]);
    for part in ["pain.001.001.03", "<ReqdExctnDt>2027-01-05<", "<BIC>ZZZZDEFF<"] {
        assert!(file.contains(part), "{part}");
    }
}

#[test]
fn each_currency_and_service_level_has_its_own_block() {
    let file = written(
        &pain001(""),
        [
            transfer(DUTCH, "1", "EUR"),
            transfer(AMERICAN, "2.5", "USD"),
            transfer("swift:ZZZZJPJT:1234567", "300", "JPY"),
            referenced(QR_IBAN, "EUR", QRR),
        ],
    );
    assert_eq!(file.matches("<PmtInf>").count(), 4);
    assert_eq!(file.matches("<Cd>SEPA</Cd>").count(), 1);
    for part in [
        "<CtrlSum>423.50<",
        "<Cd>USABA</Cd></ClrSysId><MmbId>123456780<",
        "\"JPY\">300</InstdAmt></Amt><CdtrAgt><FinInstnId><BICFI>ZZZZJPJT<",
        "<Prtry>QRR</Prtry></CdOrPrtry></Tp><Ref>000000000000000000000047119<",
    ] {
        assert!(file.contains(part), "{part}");
    }
}

#[test]
fn an_account_number_is_never_written_without_its_bank() {
    for account in [
        AMERICAN,
        "uk:200000:55779911",
        "bsb:062000:55779911",
        "ifsc:ZZZZ0001234:55779911",
        "blz:99999999:55779911",
        "swift:ZZZZJPJT:55779911",
    ] {
        let file = written(&pain001(""), [transfer(account, "1", "EUR")]);
        let read = crate::payment_file::read(file.as_bytes(), &Default::default()).unwrap();
        assert_eq!(read.lines[0].account, account.parse().ok(), "{file}");
    }
}

fn swiss(more: &str) -> Pain001 {
    toml::from_str(&format!("name = 'Quillon AG'\naccount = 'CH9300762011623852957'\n{more}"))
        .unwrap()
}

#[test]
fn a_swiss_payers_bank_is_named_by_its_iid_or_its_bic_and_never_both() {
    let by_iid =
        "<ClrSysMmbId><ClrSysId><Cd>CHBCC</Cd></ClrSysId><MmbId>00762</MmbId></ClrSysMmbId>";
    for (setting, bank) in [("", by_iid), ("bic = 'ZZZZCHZZ'", "<BICFI>ZZZZCHZZ</BICFI>")] {
        let file = written(&swiss(setting), [transfer(DUTCH, "1", "EUR")]);
        let agent = format!("<DbtrAgt><FinInstnId>{bank}</FinInstnId></DbtrAgt>");
        assert!(file.contains(&agent), "{file}");
    }
}

#[test]
fn from_a_swiss_bank_a_foreign_bank_code_goes_with_that_banks_name_and_address() {
    let dollars = transfer(AMERICAN, "1", "USD");
    let refusal = swiss("").carries(&dollars).unwrap_err().0;
    assert!(refusal.contains("name and address of the bank aba:123456780;"), "{refusal}");
    swiss("").carries(&transfer("swift:ZZZZJPJT:1234567", "300", "JPY")).unwrap();

    let bank = "[banks.'aba:123456780']\nname = 'Elm Bank'\naddress.town = 'Austin'\ncountry = ";
    let agent = "<MmbId>123456780</MmbId></ClrSysMmbId><Nm>Elm Bank</Nm>\
        <PstlAdr><TwnNm>Austin</TwnNm><Ctry>US</Ctry></PstlAdr></FinInstnId></CdtrAgt>";
    assert!(written(&swiss(&format!("{bank}'US'")), [dollars]).contains(agent));
    assert!(swiss(&format!("{bank}'Texas'")).check().unwrap_err().0.contains("two-letter code"));
}

#[test]
fn a_payee_outside_sepa_with_no_town_or_no_country_is_warned_of() {
    let address = Some(Address { street: None, postcode: None, town: "Austin".into() });
    let (country, dollars) = (Some("US".to_owned()), || transfer(AMERICAN, "1", "USD"));
    for (transfer, is_warned_of) in [
        (Transfer { address: address.clone(), ..dollars() }, true),
        (Transfer { country: country.clone(), ..dollars() }, true),
        (Transfer { address, country, ..dollars() }, false),
        (transfer(DUTCH, "1", "EUR"), false),
    ] {
        assert_eq!(pain001("").warning(&transfer).is_some(), is_warned_of, "{transfer:?}");
    }
}

#[test]
fn a_reference_with_wrong_check_digits_goes_as_text() {
    let file = written(&pain001(""), [referenced(DUTCH, "EUR", "RF38INV4711")]);
    assert!(file.contains("<Ustrd>RF38INV4711 INV-4711</Ustrd>"));
}

#[test]
fn what_a_bank_would_reject_is_refused_with_the_reason() {
    let euros = || transfer(DUTCH, "1", "EUR");
    for (transfer, reason) in [
        (transfer("paypal:ar@brindle.example", "1", "EUR"), "PayPal address"),
        (transfer("NL62ZZZZ0000004321", "1", "EUR"), "check digits"),
        (transfer("swift:12345678:1234567", "1", "EUR"), "not a valid BIC"),
        (transfer(DUTCH, "0", "EUR"), "not above zero"),
        (transfer(DUTCH, "1.005", "EUR"), "more than the 2 decimals"),
        (transfer(DUTCH, "1000000000", "EUR"), "must be under"),
        (transfer(DUTCH, "1", "EURO"), "not a currency"),
        (transfer(QR_IBAN, "1", "CHF"), "27-digit reference"),
        (referenced(QR_IBAN, "USD", QRR), "only CHF or EUR"),
        (Transfer { payee: "***".into(), ..euros() }, "no letters"),
        (Transfer { end_to_end_id: "a//b".into(), ..euros() }, "the id"),
    ] {
        let refusal = pain001("").carries(&transfer).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn a_batch_is_neither_empty_nor_pays_twice() {
    let mut batch = batch([]);
    assert_eq!(pain001("").write(&batch).unwrap_err().0, "there is nothing to pay");
    batch.transfers = vec![transfer(DUTCH, "1", "EUR"); 2];
    let refusal = pain001("").write(&batch).unwrap_err().0;
    assert_eq!(refusal, "payment PAY-1 to Brindle Tools: it is in the batch twice");
}

#[test]
fn a_misspelt_setting_is_refused() {
    let table = format!("name = 'Quillon'\naccount = '{DUTCH}'\nbick = 'ZZZZNL2A'");
    assert!(toml::from_str::<Pain001>(&table).unwrap_err().to_string().contains("bick"));
}
