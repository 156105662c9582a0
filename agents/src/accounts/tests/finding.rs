use countersign_domain::{
    account::Account,
    claim::Findings,
    message::{Channel, Document, Mail},
    signal::accounts::BAD_CHECK_DIGITS,
};
use proptest::{prelude::*, test_runner::RngSeed};

use super::{OLD, OTHER, on, with, xml};
use crate::{
    accounts::{find::Details, is_written_in, mask, of_payee},
    prelude::*,
    testing::{OUR_ACCOUNT, case, mail, page, quote},
    text::passages,
};

const UK: &str = "uk:200000:55779911";

fn found(mails: Vec<Mail>, documents: Vec<Document>) -> Vec<String> {
    let case = case(mails, documents);
    let accounts = of_payee(&case, &Default::default(), &mut Findings::default());
    for account in &accounts {
        let cited: String = account.sources.iter().filter_map(|it| quote(&case, it)).collect();
        assert!(is_written_in(&account.value, &cited), "{} is not in {cited}", account.value);
    }
    accounts.iter().map(|account| account.value.to_string()).collect()
}

/// Each text gives these accounts, on a page and in a mail.
fn assert_reads(cases: &[(&str, &[&str])]) {
    let readings = cases.iter().flat_map(|&(text, wanted)| {
        let both = [found(vec![], vec![page(text)]), found(vec![mail(&[], text)], vec![])];
        both.into_iter().filter(move |got| got != wanted).map(move |got| (text, got))
    });
    assert_eq!(readings.collect::<Vec<_>>(), []);
}

#[test]
fn a_code_and_a_number_are_paired_under_captions_that_we_do_not_know() {
    assert_reads(&[
        ("Routing 021000021, beneficiary's ledger 5518830021", &["aba:021000021:5518830021"]),
        ("Routing 021000021, quoting order 5518830021", &[]),
        ("Revolut Ltd, 04-00-75, 66120938", &["uk:040075:66120938"]),
        ("BACS to Lloyds 12-11-26 / 6612 0938", &["uk:121126:66120938"]),
        ("Shipped 12-11-26 66120938", &[]),
    ]);
}

#[test]
fn an_iban_with_wrong_check_digits_and_its_domestic_form_are_one_account() {
    let bad = "DE03120300000000202051";
    assert_reads(&[
        ("IBAN DE03 1203 0000 0000 2020 51\nBLZ 120 300 00 Konto 202051", &[bad]),
        (
            "IBAN DE03 1203 0000 0000 2020 51\nBLZ 120 300 00 Konto 202052",
            &[bad, "blz:12030000:202052"],
        ),
    ]);
}

#[test]
fn an_iban_is_read_however_it_is_written() {
    assert_reads(&[
        ("IBAN: DE02 1203 0000 0000 2020 51 BIC BYLADEM1001", &[OLD]),
        ("kindly send it to nl91 abna 0417 1643 00 by Friday", &[OTHER]),
        ("DE02-1203-0000-0000-2020-51", &[OLD]),
        ("DE02.1203.0000.0000.2020.51", &[OLD]),
        ("IBANDE02120300000000202051BIC", &[OLD]),
        ("DE 02 120 300 00 0000 202 051", &[OLD]),
        ("N L 9 1 A B N A 0 4 1 7 1 6 4 3 0 0", &[OTHER]),
        ("NL91  ABNA  0417  1643  00", &[OTHER]),
        ("Our account is DE02 1203 0000\n0000 2020 51, thank you.", &[OLD]),
        ("NL91\u{a0}АВNА\u{200b}04\u{ad}17 1643 00", &[OTHER]),
        ("ＮＬ９１ＡＢＮＡ０４１７１６４３００", &[OTHER]),
        ("DEO2 12O3 OOOO 0000 2020 5l", &[OLD]),
        ("Nr konta: 61 1090 1014 0000 0712 1981 2874", &["PL61109010140000071219812874"]),
        ("IBAN DE03 1203 0000 0000 2020 51", &["DE03120300000000202051"]),
        ("IBAN DE123456789012345678  BK", &["DE123456789012345678"]),
        ("send to DE02+1203+0000+0000+2020+51", &[OLD]),
        ("IBAN: DE12 3456 7890 1234 56, thanks", &["DE1234567890123456"]),
    ]);
}

#[test]
fn a_code_and_a_number_make_an_account() {
    assert_reads(&[
        ("Sort code: 20-00-00\nAccount number: 55779911", &[UK]),
        ("A/C No. 5577 9911, S/C 20 00 00", &[UK]),
        ("Sort code / account: 20-00-00 / 55779911", &[UK]),
        ("Account number and sort code: 55779911, 200000", &[UK]),
        ("Please pay 20-00-00 55779911 within 30 days", &[UK]),
        ("Transfer to account 55779911 (sort code 20-00-00) quoting 2026-1042.", &[UK]),
        ("Bank      Sort code    Account\nBarclays  20-00-00     55779911", &[UK]),
        ("Sort code    20-00-00\nAccount      55779911", &[UK]),
        ("BSB 062-000 12345678", &["bsb:062000:12345678"]),
        (
            "Routing (ABA) #021000021\nAcct #: 4400123456\nSWIFT: CHASUS33",
            &["aba:021000021:4400123456"],
        ),
        (
            "ACH routing 021000021\nWire routing 026009593\nAccount 4400123456",
            &["aba:021000021:4400123456", "aba:026009593:4400123456"],
        ),
        (
            "Account 55779911\nSort code 20-00-00\nAccount 31926819\nSort code 60-16-13",
            &[UK, "uk:601613:31926819"],
        ),
        ("A/c No: 50100012345678\nIFSC: HDFC0001234", &["ifsc:HDFC0001234:50100012345678"]),
        ("SWIFT: HSBCHKHH\nAccount No: 123-456789-838", &["swift:HSBCHKHH:123456789838"]),
        ("Kto. 202051, BLZ 120 300 00", &["blz:12030000:202051"]),
        ("PayPal: pay.me@brindle.example", &["paypal:pay.me@brindle.example"]),
    ]);
}

#[test]
fn two_notations_are_one_account() {
    assert_reads(&[
        (
            "Sort code 60-16-13 Account 31926819\nIBAN GB29 NWBK 6016 1331 9268 19",
            &["GB29NWBK60161331926819"],
        ),
        ("Konto 202051 BLZ 12030000\nIBAN DE02120300000000202051\nBIC BYLADEM1001", &[OLD]),
        ("Account 417164300 BIC ABNANL2A IBAN NL91ABNA0417164300", &[OTHER]),
    ]);
    let pairs = [
        ("IE29AIBK93115212345678", "uk:931152:12345678"),
        ("swift:HSBCHKHHXXX:123456", "swift:HSBCHKHH:123456"),
        ("uk:200000:5779911", "uk:200000:05779911"),
    ];
    for (a, b) in pairs {
        assert!(a.parse::<Account>().unwrap().same_as(&b.parse().unwrap()), "{a}");
    }
}

#[test]
fn a_domestic_number_that_proves_itself_is_its_iban() {
    const FRENCH: &str = "FR7630006000011234567890189";
    const SPANISH: &str = "ES9121000418450200051332";
    assert_reads(&[
        ("RIB : 30006 00001 12345678901 89\nBIC : AGRIFRPP", &[FRENCH]),
        ("RIB 30006000011234567890189", &[FRENCH]),
        ("Banque  Guichet  Compte       Clé\n30006   00001    12345678901  89", &[FRENCH]),
        ("Banque 30006 Guichet 00001 N° de compte 12345678901 Clé RIB 89", &[FRENCH]),
        ("30006 00001 12345678901 89\nIBAN FR76 3000 6000 0112 3456 7890 189", &[FRENCH]),
        ("20041 01005 0500013M026 06", &["FR1420041010050500013M02606"]),
        (
            "RIB 11222 00001 01234567890 30\nIBAN MC58 1122 2000 0101 2345 6789 030",
            &["MC5811222000010123456789030"],
        ),
        ("La Caixa 2100-0418-45-0200051332, SWIFT CAIXESBBXXX", &[SPANISH]),
        ("Cuenta: 2100 0418 4502 0005 1332", &[SPANISH]),
        ("Belfius 539-0075470-34", &["BE68539007547034"]),
        ("30006 00001 12345678901 88", &[]),
        ("2100 0418 46 0200051332", &[]),
        ("CCC 0000 0000 00 0000000000", &[]),
        ("Referencia 21000418450200051332", &[]),
        ("Tel 539 0075470 34", &[]),
    ]);
}

#[test]
fn a_customers_number_beside_a_sort_code_is_no_second_account() {
    assert_reads(&[
        ("Account No: 778812\nBank: Barclays\nSort code 20-00-00\nAccount 55779911", &[UK]),
        ("Sort code 20-00-00\nAccount 55779911 or account 31926819", &[UK, "uk:200000:31926819"]),
    ]);
}

#[test]
fn other_numbers_are_no_accounts() {
    assert_reads(&[
        ("Gläubiger-ID DE98ZZZ09999999999", &[]),
        ("Bank: ING, VAT NL541599148B01", &[]),
        ("Account reference RF18 5390 0754 7034 1234", &[]),
        ("Customer account 55779911\nDate 20-01-26", &[]),
        ("Order DE12345678901234567890", &[]),
        ("Delivered 12-03-26 55779911", &[]),
        ("Rotterdam +31 10 555 0058 8111", &[]),
        ("SI18693 24/12/2026 23/01/2027", &[]),
        ("SI10082 2026-12-24 2027-01-23", &[]),
        ("Invoice No 9386011117947", &[]),
        ("VAT 1 52 41 92 90 39 38 00 00 00", &[]),
        ("Account No 93860111179470", &[]),
        ("We take PayPal, or contact sales@brindle.example", &[]),
        ("Questions about PayPal? service@paypal.com", &[]),
    ]);
}

#[test]
fn an_iban_goes_on_down_its_own_column() {
    let footer =
        page("IBAN DE02 1203 0000      Tel 030 1234\n0000 2020 51             Fax 030 5678");
    assert_eq!(found(vec![], vec![footer]), [OLD]);
}

#[test]
fn a_direct_debit_hides_only_the_buyers_account() {
    let both = format!("IBAN {OLD}\nWir buchen den Betrag von Ihrem Konto {OTHER} ab.");
    assert_reads(&[
        (OUR_ACCOUNT, &[]),
        (&both, &[OLD]),
        (&format!("The total will be debited from your account {OTHER}."), &[]),
        (&format!("Le montant sera prélevé sur votre compte {OTHER}."), &[]),
        (&format!("Amount to pay: 10.00\nDo not transfer it. We debit your account {OTHER}."), &[]),
        (&format!("We debit your account {OTHER}. To transfer, use IBAN {OLD}."), &[OLD]),
        (
            &format!("IBAN {OLD}\nDebit, your account {OTHER}. Please transfer it there."),
            &[OLD, OTHER],
        ),
        (&format!("Direct debit: {OTHER}"), &[OTHER]),
        (&format!("Direct debit from your account failed, so transfer to {OTHER}."), &[OTHER]),
        (&format!("Direct debit from your account to ours, our IBAN {OTHER}."), &[OTHER]),
        (
            &format!("Direct debit, your account {OTHER}. Please transfer the total there."),
            &[OTHER],
        ),
    ]);
}

#[test]
fn payment_codes_are_read_whatever_their_line_ends() {
    let codes = [
        (format!("BCD\r\n002\r\n1\r\nSCT\r\n\r\nDebit your account\r\n{OTHER}\r\nEUR12.30"), OTHER),
        (
            "\nSPC\r0200\r1\rCH9300762011623852957\rS\rBrindle AG".to_owned(),
            "CH9300762011623852957",
        ),
    ];
    for (payload, account) in codes {
        assert_eq!(found(vec![], vec![with(page(""), [on(Channel::Qr, &payload)])]), [account]);
    }
}

#[test]
fn more_domestic_numbers_become_their_ibans() {
    assert_reads(&[
        ("NIB 0002 0123 1234 5678 9015 4", &["PT50000201231234567890154"]),
        ("Bankszámlaszám: 11773016-11111018", &["HU42117730161111101800000000"]),
        ("Kontonr. 8601.11.17947", &["NO9386011117947"]),
        ("Číslo účtu: 19-2000145399/0800", &["CZ6508000000192000145399"]),
        ("Reg. nr. 0040 Konto 440116243", &["DK5000400440116243"]),
        ("Fakturanr. 8601.11.17947, ordre 2000145399/2026", &[]),
    ]);
}

#[test]
fn a_templates_sample_number_beside_an_iban_is_no_destination() {
    let is_destination = |text: &str| {
        let case = case(Vec::new(), vec![page(text)]);
        Details::of(&passages(&case.message)).fragments.iter().any(|it| it.is_payees)
    };
    assert!(is_destination("Bank account 1234567"));
    assert!(is_destination(&format!("IBAN {OLD}\nBank account 7302914")));
    assert!(!is_destination(&format!("IBAN {OLD}\nBank account 1234567")));
}

#[test]
fn xml_gives_every_payee_and_never_the_debtor() {
    let cii = xml(&[
        (
            "/CrossIndustryInvoice/Means/PayerPartyDebtorFinancialAccount/IBANID",
            "GB29NWBK60161331926819",
        ),
        ("/CrossIndustryInvoice/Means/Information", "Debited from your account"),
        ("/CrossIndustryInvoice/Means/PayeePartyCreditorFinancialAccount/IBANID", OLD),
        ("/CrossIndustryInvoice/Means/PayeePartyCreditorFinancialAccount/ProprietaryID", "202051"),
        ("/CrossIndustryInvoice/Means[2]/PayeePartyCreditorFinancialAccount/IBANID", OTHER),
    ]);
    assert_eq!(found(vec![], vec![cii]), [OLD, OTHER]);
    let ubl = xml(&[
        ("/Invoice/PayeeParty/PartyIdentification/ID", "12345678"),
        ("/Invoice/PaymentMeans/PayeeFinancialAccount/ID", "12345678"),
        ("/Invoice/PaymentMeans/PayeeFinancialAccount/FinancialInstitutionBranch/ID", "062-000"),
        ("/Invoice/PaymentTerms/Note", "Or pay NL91 ABNA 0417 1643 00"),
    ]);
    assert_eq!(found(vec![], vec![ubl]), ["bsb:062000:12345678", OTHER]);
}

#[test]
fn every_place_is_cited_and_bad_check_digits_are_said() {
    let body = mail(&[], "Pay de03 1203 0000 0000 2020 51 today");
    let case = case(vec![body], vec![page("IBAN: DE03120300000000202051")]);
    let mut findings = Findings::default();
    let accounts = of_payee(&case, &Default::default(), &mut findings);
    let quotes: Vec<_> = accounts[0].sources.iter().filter_map(|it| quote(&case, it)).collect();
    assert_eq!(quotes, ["DE03120300000000202051", "de03 1203 0000 0000 2020 51"]);
    assert!(findings.has(&BAD_CHECK_DIGITS));
}

#[test]
fn masking_keeps_the_last_four_characters() {
    let cases = [
        (
            "Pay NL91 ABNA 0417\n1643 00 for INV-20261042.",
            "Pay **** **** ****\n**43 00 for INV-20261042.",
        ),
        ("Sort code 20-00-00, account 55779911", "Sort code **-**-**, account ****9911"),
        ("It has uk:200000:55779911 on file", "It has uk:******:****9911 on file"),
        ("edited to DE1234567890123456.", "edited to **************3456."),
        ("Your account number is 55779911", "Your account number is ****9911"),
    ];
    for (text, masked) in cases {
        assert_eq!(mask(text), masked);
    }
}

#[test]
fn an_account_is_not_read_back_from_another() {
    assert!(!is_written_in(&OTHER.parse().unwrap(), "NL91 ABNA 0417 1643 01"));
    assert!(!is_written_in(&"BE69539007547034".parse().unwrap(), "539-0075470-34"));
    assert!(!is_written_in(&UK.parse().unwrap(), "20-00-01 55779911"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_around_an_iban_hides_it(
        before in "(IBAN|account|sort code|BIC|PayPal|DE|é|ß|№|[0-9]{1,9}|[ .:@*\n-]|\\PC){0,16}",
        after in "(IBAN|konto|BSB|xxx|[0-9]{1,9}|[ .:@*\n-]|\\PC){0,16}",
    ) {
        let text = format!("{before} {OTHER} {after}");
        prop_assert!(found(vec![], vec![page(&text)]).contains(&OTHER.to_owned()));
        prop_assert!(!mask(&text).contains(OTHER));
    }
}
