//! The values that are paid are the document's own, whatever an agent makes of it.

use countersign_agents::extractor::Extracted;
use countersign_domain::{claim::Findings, invoice::Kind, signal::Level};
use countersign_fleet::{Crew, conduct};
use countersign_ledger::cases::Correctable;

use super::{Office, REASON, refused};
use crate::support::{Mail, NAME_LTD, NAME_SENDER, NOT_ON_FILE, ON_FILE, Site, invoice, mail};

/// One page with these lines, and the XML attached unless it is empty.
pub(super) fn pdf(lines: &[&str], xml: &str) -> Vec<u8> {
    let stream =
        |keys, data: &str| format!("<<{keys}/Length {}>>stream\n{data}\nendstream", data.len());
    let text: String = lines.iter().map(|line| format!("({line}) Tj T* ")).collect();
    let names = "/Names<</EmbeddedFiles<</Names[(factur-x.xml) 5 0 R]>>>>";
    let mut objects = vec![
        format!("<</Type/Catalog/Pages 2 0 R{}>>", if xml.is_empty() { "" } else { names }),
        "<</Type/Pages/Kids[3 0 R]/Count 1>>".into(),
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources\
         <</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>"
            .into(),
        stream("", &format!("BT /F 12 Tf 28 TL 60 780 Td {text}ET")),
    ];
    if !xml.is_empty() {
        objects.push("<</Type/Filespec/F(factur-x.xml)/EF<</F 6 0 R>>>>".into());
        objects.push(stream("/Type/EmbeddedFile", xml));
    }
    let (mut file, mut table) = ("%PDF-1.7\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    let trailer = format!("trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n");
    format!("{file}xref\n0 {size}\n{table}{trailer}").into_bytes()
}

/// Its page totals 1,350.00 in `currency`, and its XML EUR 1,350.00, of which `payable` is to be paid.
fn hybrid(currency: &str, payable: &str) -> Vec<u8> {
    let xml = format!(
        r#"<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
        <ID>H-31</ID><IssueDate>2026-12-01</IssueDate><InvoiceTypeCode>380</InvoiceTypeCode>
        <DocumentCurrencyCode>EUR</DocumentCurrencyCode>
        <AccountingSupplierParty><Party><PartyName><Name>{NAME_LTD}</Name></PartyName></Party>
        </AccountingSupplierParty>
        <PaymentMeans><PayeeFinancialAccount><ID>{ON_FILE}</ID></PayeeFinancialAccount></PaymentMeans>
        <LegalMonetaryTotal><TaxInclusiveAmount currencyID="EUR">1350.00</TaxInclusiveAmount>
        <PayableAmount currencyID="EUR">{payable}</PayableAmount></LegalMonetaryTotal></Invoice>"#
    );
    let (total, account) = (format!("Total: {currency} 1,350.00"), format!("IBAN: {ON_FILE}"));
    let page = [NAME_LTD, "Invoice", "Invoice number: H-31", "Date: 2026-12-01", &total, &account];
    Mail::sent_by(NAME_SENDER).attach("invoice.pdf", pdf(&page, &xml)).bytes()
}

#[tokio::test]
async fn a_hybrid_whose_page_and_xml_agree_is_paid() {
    let office = Office::open().await;
    office.pay(&office.receive(hybrid("EUR", "1350.00")).await, "").await;
    assert_eq!(office.released().await, ["EUR 1350.00"]);
}

#[tokio::test]
async fn a_hybrid_whose_page_and_xml_differ_is_held_until_a_person_enters_the_value() {
    use Correctable::{Amount, Currency};
    for (original, entered) in [
        (hybrid("EUR", "913500.00"), &[(Amount, "1350.00"), (Currency, "EUR")][..]),
        (hybrid("CZK", "1350.00"), &[(Currency, "EUR")]),
    ] {
        let office = Office::open().await;
        let case = office.receive(original).await;
        assert_eq!(office.line(&case).await["level"], "review");
        refused(office.sign(&office.ada, &case, REASON).await, "Find out which is right");
        refused(office.answer(&office.ada, &case).await, "Giving a reason is not enough");

        for (field, value) in entered {
            office.correct(&case, *field, value).await;
        }
        office.pay(&case, "").await;
        assert_eq!(office.released().await, ["EUR 1350.00"]);
    }
}

type Alteration = fn(&mut Extracted);

async fn with_extractor_that(alters: Alteration) -> Office {
    let real = Crew::default().extractor;
    let extractor = conduct(move |briefing| {
        let extracting = real(briefing);
        async move {
            let mut extracted = extracting.await;
            alters(&mut extracted);
            extracted
        }
    });
    Office::at(Site::with_crew("", Crew { extractor, ..Crew::default() }).await).await
}

#[tokio::test]
async fn every_payment_value_is_read_back_exactly() {
    let alterations: [(&str, Alteration); 5] = [
        ("total", |it| it.invoice.total.as_mut().unwrap().value = 123_450.into()),
        ("currency", |it| it.invoice.currency.as_mut().unwrap().value = "GBP".into()),
        ("invoice_number", |it| it.invoice.invoice_number.as_mut().unwrap().value = "A-10".into()),
        ("kind", |it| it.invoice.kind.as_mut().unwrap().value = Kind::CreditNote),
        ("payment_reference", |it| {
            it.invoice.payment_reference = it.invoice.invoice_number.clone();
            it.invoice.payment_reference.as_mut().unwrap().value = "For Mallory".into();
        }),
    ];
    for (field, alters) in alterations {
        let office = with_extractor_that(alters).await;
        let case = office.bill("A-100", "1234.50").await;
        let review = office.site.review(&case).await;
        assert_eq!(serde_json::json!(review.dossier.fields).get(field), None, "{field}");
        assert_eq!(review.assessment.level, Level::Review, "{field}");

        let terms = review.terms.unwrap();
        assert_eq!(
            (terms.money.to_string(), &*terms.invoice_number),
            ("EUR 1234.50".into(), "A-100")
        );
        assert_ne!(terms.payment_reference.as_deref(), Some("For Mallory"));
        assert!(office.sign(&office.ada, &case, "").await.is_err(), "{field}");
    }
}

#[tokio::test]
async fn a_hold_that_the_extractor_omits_is_raised_all_the_same() {
    let office = with_extractor_that(|it| it.findings = Findings::default()).await;
    let case = office.receive(hybrid("EUR", "913500.00")).await;
    assert_eq!(office.line(&case).await["level"], "review");
    refused(office.sign(&office.ada, &case, REASON).await, "Find out which is right");
}

#[tokio::test]
async fn a_silent_verdict_agent_lowers_no_level_and_loses_no_hold() {
    let verdict = conduct(|_| async { Findings::default() });
    let office = Office::at(Site::with_crew("", Crew { verdict, ..Crew::default() }).await).await;
    let fraud = invoice("B-7", NOT_ON_FILE).total("310.00");
    let fraud = office.receive(mail("accounts@narne.com", &fraud)).await;
    assert_eq!(office.line(&fraud).await["level"], "high");

    office.bill("A-1", "1250.00").await;
    assert_eq!(
        office.open_holds(&office.bill("A-01", "1250.00").await).await,
        ["duplicate_invoice"]
    );
}
