//! Values that an extractor could put under a real citation.

use countersign_domain::{
    evidence::Source,
    invoice::{Kind, Settlement},
    message::{Channel, Concealment, Message, Span},
};

use super::{xml::xml, *};

const PAGE: &str = "\
Brindle Tools Inc.
Dayton, OH 45402

Invoice BT-10425
Total          $1,234.50
Amount due     $1,000.00
Payment reference: 88-1077
IBAN DE02 1203 0000 0000 2020 51";
const DATA: &str = "\
ID = BT-10425
DocumentCurrencyCode = USD
PaymentMeans/PaymentID = 88-1077
PaymentMeans/PayeeFinancialAccount/ID = DE02120300000000202051
LegalMonetaryTotal/TaxInclusiveAmount = 1234.50
LegalMonetaryTotal/PayableAmount = 1000.00";

fn scan(text: &str) -> Document {
    let spans = page(text).spans.into_iter().map(|span| Span { channel: Channel::Ocr, ..span });
    Document { spans: spans.collect(), ..page("") }
}

fn dropped_after(document: Document, alter: impl Fn(&mut Invoice)) -> Vec<&'static str> {
    let case = case(Vec::new(), vec![document]);
    let mut invoice = extract(&case).invoice;
    alter(&mut invoice);
    let dropped = drop_misquoted(&mut invoice, &case.message);
    assert_eq!(drop_misquoted(&mut invoice, &case.message), [""; 0], "it was named, and kept");
    dropped
}

fn set<T: core::str::FromStr<Err: core::fmt::Debug>>(field: &mut Option<Cited<T>>, value: &str) {
    field.as_mut().unwrap().value = value.parse().unwrap();
}

#[test]
fn an_altered_value_is_dropped_whatever_it_cites() {
    type Alteration = fn(&mut Invoice);
    let alterations: [(&str, Alteration); 11] = [
        ("total", |it| set(&mut it.total, "123450")),
        ("total", |it| set(&mut it.total, "234.50")),
        ("amount_due", |it| set(&mut it.amount_due, "-1000.00")),
        ("amount_due", |it| set(&mut it.amount_due, "1.00000")),
        ("currency", |it| set(&mut it.currency, "EUR")),
        ("currency", |it| set(&mut it.currency, "CAD")),
        ("invoice_number", |it| set(&mut it.invoice_number, "BT-125")),
        ("invoice_number", |it| set(&mut it.invoice_number, "BT-1O425")),
        ("payment_reference", |it| set(&mut it.payment_reference, "88-107")),
        ("kind", |it| it.kind.as_mut().unwrap().value = Kind::CreditNote),
        ("accounts", |it| it.accounts[0].value = "DE02500105170137075030".parse().unwrap()),
    ];
    for (field, alter) in alterations {
        for document in [page(PAGE), scan(PAGE), xml("Invoice", DATA)] {
            assert_eq!(dropped_after(document, alter), [field]);
        }
    }
}

#[test]
fn terms_that_an_xml_does_not_state_are_dropped() {
    let data = format!("{DATA}\nDueDate = 2026-04-01\nOrderReference/ID = 4500");
    let dropped = dropped_after(xml("Invoice", &data), |it| {
        set(&mut it.order_number, "4501");
        set(&mut it.due_date, "2026-03-01");
        it.settlement = it.total.clone().map(|total| total.map(|_| Settlement::Paid));
    });
    assert_eq!(dropped, ["order_number", "due_date", "settlement"]);
}

#[test]
fn a_citation_cut_short_bears_nothing_out() {
    fn cut<T>(field: &mut Option<Cited<T>>, front: usize, back: usize) {
        let cited = field.as_mut().unwrap();
        let Source::Excerpt { span, bytes } = cited.sources.first().clone() else { panic!() };
        cited.sources =
            Source::Excerpt { span, bytes: bytes.start + front..bytes.end - back }.into();
    }
    let dropped = dropped_after(page(PAGE), |it| {
        set(&mut it.total, "234.50");
        cut(&mut it.total, 2, 0);
        set(&mut it.invoice_number, "BT-1042");
        cut(&mut it.invoice_number, 0, 1);
    });
    assert_eq!(dropped, ["total", "invoice_number"]);
}

#[test]
fn a_credit_cannot_be_turned_into_a_debt() {
    let as_invoice =
        |it: &mut Invoice| it.kind = Some(Cited::new(Kind::Invoice, it.total.as_ref().unwrap()));
    assert_eq!(dropped_after(page("Credit note 7\nTotal  £80.00"), as_invoice), ["kind"]);
    let unsigned = |it: &mut Invoice| set(&mut it.total, "80.00");
    assert_eq!(dropped_after(page("Credit note 7\nTotal  (£80.00)"), unsigned), ["total"]);
}

#[test]
fn hidden_text_bears_nothing_out() {
    let case = case(Vec::new(), vec![page("Invoice 7\nTotal  £80.00")]);
    let mut message = Message::clone(&case.message);
    message.documents[0].spans[2].hidden = Some(Concealment::Camouflaged);
    assert_eq!(drop_misquoted(&mut extract(&case).invoice, &message), ["total", "currency"]);
}

#[test]
fn an_account_that_check_digits_repaired_is_kept() {
    let invoice = read(Vec::new(), vec![scan(&PAGE.replace("1203 0000", "12O3 OOO0"))]);
    assert_eq!(invoice.accounts[0].value.to_string(), "DE02120300000000202051");
}

#[test]
fn the_fixed_letter_of_a_vat_id_is_put_back_only_where_ocr_read_it() {
    let text = "Vinkel BV\nInvoice 77\nVAT no. NL820194377802\nTotal  €120.00";
    let mut scan = page(text);
    scan.spans.iter_mut().for_each(|span| span.channel = Channel::Ocr);
    let tax_id = |document| super::shown(&super::read(Vec::new(), vec![document]).tax_id);
    assert_eq!([tax_id(scan), tax_id(page(text))], ["NL820194377B02", "NL820194377802"]);
}
