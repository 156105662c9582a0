//! Reads UBL (Peppol, XRechnung) and CII (Factur-X, ZUGFeRD 1 and 2) from their flattened XML.
//!
//! Each field lists the endings of its paths, best first. ZUGFeRD 1 puts other words before the
//! same endings as later CII, so one ending serves both.

use countersign_domain::{
    claim::Claim,
    evidence::{Cited, Sources},
    invoice::{Invoice, Kind},
    message::{Channel, Document, Place, Span},
    signal::extractor::AMOUNT_DUE_UNEXPLAINED,
};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::kind;
use crate::{
    prelude::*,
    text::{bytes_within, shortened},
};

const NUMBER: &[&str] = &["^/ID", "ExchangedDocument/ID"];
const TYPE_CODE: &[&str] = &["^/InvoiceTypeCode", "ExchangedDocument/TypeCode"];
const ISSUE_DATE: &[&str] = &[
    "^/IssueDate",
    "ExchangedDocument/IssueDateTime/DateTimeString",
    "ExchangedDocument/IssueDateTime/DateTime",
    "ExchangedDocument/IssueDateTime",
];
const DUE_DATE: &[&str] =
    &["^/DueDate", "/PaymentDueDate", "/DueDateDateTime/DateTimeString", "/DueDateDateTime"];
const CURRENCY: &[&str] = &[
    "^/DocumentCurrencyCode",
    "Settlement/InvoiceCurrencyCode",
    "MonetaryTotal/PayableAmount/@currencyID",
    "Summation/GrandTotalAmount/@currencyID",
];
const NAME: &[&str] = &[
    "^/AccountingSupplierParty/Party/PartyLegalEntity/RegistrationName",
    "^/AccountingSupplierParty/Party/PartyName/Name",
    "^/AccountingSupplierParty/Party/PartyTaxScheme/RegistrationName",
    "/SellerTradeParty/Name",
    "/SellerTradeParty/SpecifiedLegalOrganization/TradingBusinessName",
];
/// A sole trader may have no other name.
const PERSON: [&str; 1] = ["^/AccountingSupplierParty/Party/Person/"];
const PERSON_PARTS: [&str; 3] = ["FirstName", "MiddleName", "FamilyName"];
const ADDRESS: [&str; 2] =
    ["^/AccountingSupplierParty/Party/PostalAddress/", "/SellerTradeParty/PostalTradeAddress/"];
const ADDRESS_PARTS: [&str; 10] = [
    "StreetName",
    "BuildingNumber",
    "AdditionalStreetName",
    "LineOne",
    "LineTwo",
    "PostalZone",
    "PostcodeCode",
    "CityName",
    "Country/IdentificationCode",
    "CountryID",
];
const TAX_ID: &[&str] = &[
    "^/AccountingSupplierParty/Party/PartyTaxScheme/CompanyID",
    "/SellerTradeParty/SpecifiedTaxRegistration/ID",
];
/// These are tax ids only where their scheme ends as one of `TAX_SCHEMES`.
const PARTY_ID: &[&str] = &[
    "^/AccountingSupplierParty/Party/PartyIdentification/ID",
    "^/AccountingSupplierParty/Party/PartyLegalEntity/CompanyID",
];
const TAX_SCHEMES: [&str; 4] = ["VAT", "TIN", "VKN", "ABN"];
const NET: &[&str] = &["MonetaryTotal/TaxExclusiveAmount", "Summation/TaxBasisTotalAmount"];
const TAX: &[&str] = &["^/TaxTotal/TaxAmount", "Summation/TaxTotalAmount"];
const TOTAL: &[&str] = &[
    "MonetaryTotal/TaxInclusiveAmount",
    "Summation/GrandTotalAmount",
    "MonetaryTotal/PayableAmount",
];
const DUE: &[&str] = &["MonetaryTotal/PayableAmount", "Summation/DuePayableAmount"];
const ROUNDING: &[&str] = &["RoundingAmount"];
const PREPAID: &[&str] = &["MonetaryTotal/PrepaidAmount", "Summation/TotalPrepaidAmount"];
const DUE_CURRENCY: &[&str] =
    &["MonetaryTotal/PayableAmount/@currencyID", "Summation/DuePayableAmount/@currencyID"];
const DUE_ROUNDING: &[&str] = &["MonetaryTotal/PayableRoundingAmount", "Summation/RoundingAmount"];
const SPECIFICATION: &[&str] =
    &["^/CustomizationID", "GuidelineSpecifiedDocumentContextParameter/ID"];
const ORDER: &[&str] = &[
    "^/OrderReference/ID",
    "/BuyerOrderReferencedDocument/IssuerAssignedID",
    "/BuyerOrderReferencedDocument/ID",
];
const PAYMENT_REFERENCE: &[&str] = &["/PaymentMeans/PaymentID", "Settlement/PaymentReference"];

const ROOTS: [&str; 8] = [
    "Invoice",
    "FreightInvoice",
    "CreditNote",
    "DebitNote",
    "SelfBilledInvoice",
    "SelfBilledCreditNote",
    "CrossIndustryInvoice",
    "CrossIndustryDocument",
];
const LINES: [&str; 3] = ["InvoiceLine", "NoteLine", "TradeLineItem"];
/// The credit notes of UNTDID 1001.
const CREDIT_CODES: [&str; 11] =
    ["81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "532"];
/// No field is repeated more often than this in an honest invoice.
const MAX_NAMESAKES: usize = 8;
/// With fewer, it is a placeholder that a template left behind.
const MIN_TAX_ID_DIGITS: usize = 4;
/// Keeps sums of amounts far from overflow.
const MAX_AMOUNT_BYTES: usize = 26;

struct Element<'a> {
    /// As the reader gave it.
    path: &'a str,
    /// Without positions, and with `^` for the root and whatever envelope is around it.
    plain_path: String,
    root: &'a str,
    span: &'a Span,
}

impl<'a> Element<'a> {
    fn new(span: &'a Span) -> Option<Self> {
        let Place::Xml { path } = &span.place else { return None };
        let names = path.split('/').filter_map(|step| step.split('[').next());
        let mut names = names.skip_while(|name| !ROOTS.contains(name));
        let root = names.next()?;
        let mut plain_path = String::from("^");
        for name in names {
            if LINES.iter().any(|line| name.ends_with(line)) {
                return None;
            }
            plain_path.extend(["/", name]);
        }
        (!span.text.trim().is_empty()).then_some(Self { path, plain_path, root, span })
    }

    fn text(&self) -> &'a str {
        self.span.text.trim()
    }

    fn cite<T>(&self, value: T) -> Cited<T> {
        Cited::new(value, self.span.cite_part(bytes_within(&self.span.text, self.text())))
    }
}

/// The values outside the invoice's lines.
struct Header<'a>(Vec<Element<'a>>);

/// `None` unless the document is, or embeds, an electronic invoice.
pub(super) fn read(document: &Document) -> Option<Invoice> {
    let header = Header::of(document);
    let currency = header.text(CURRENCY).map(|code| code.map(|code| code.to_uppercase()));
    let amount = |paths| header.amount(paths, currency.as_ref().map(|code| code.value.as_str()));
    let total = amount(TOTAL);
    let (net, tax) = amount(NET)
        .zip(amount(TAX))
        .filter(|(net, tax)| {
            header.must_add_up()
                || total.as_ref().is_some_and(|total| net.value + tax.value == total.value)
        })
        .unzip();
    let mut invoice = Invoice {
        supplier_name: header.text(NAME).or_else(|| header.joined(&PERSON, &PERSON_PARTS, " ")),
        supplier_address: header.joined(&ADDRESS, &ADDRESS_PARTS, ", "),
        tax_id: header.tax_id(),
        invoice_number: header.text(NUMBER),
        issue_date: header.date(ISSUE_DATE),
        due_date: header.date(DUE_DATE),
        amount_due: amount(DUE),
        order_number: header.text(ORDER),
        payment_reference: header.text(PAYMENT_REFERENCE),
        currency,
        net,
        tax,
        total,
        ..Invoice::default()
    };
    invoice.kind = Some(kind::with_sign(header.kind()?, &invoice));
    Some(invoice)
}

/// A claim if the amount to pay does not follow from the XML's own total, as `read` gave them. A
/// page that openly asks for it explains it, as one that adds arrears does.
pub(super) fn unexplained_amount_due(
    document: &Document,
    invoice: &Invoice,
    asked_on_page: &[Decimal],
) -> Option<Claim> {
    let (total, due) = (invoice.total.as_ref()?, invoice.amount_due.as_ref()?);
    let header = Header::of(document);
    if let (Some(asked), Some(billed)) = (header.text(DUE_CURRENCY), &invoice.currency)
        && !asked.value.eq_ignore_ascii_case(&billed.value)
    {
        let text = format!(
            "The invoice's XML is made out in {}, but asks for payment in {}.",
            shortened(&billed.value),
            shortened(&asked.value)
        );
        return Some(Claim::new(&AMOUNT_DUE_UNEXPLAINED, text, &asked).citing(billed));
    }
    let amount = |paths| header.amount(paths, None).map_or(Decimal::ZERO, |it| it.value);
    // Neither a prepayment below zero nor a vast "rounding" may account for a larger sum.
    let rounding = amount(DUE_ROUNDING).min(total.value.abs() / Decimal::ONE_HUNDRED);
    let left = total.value - amount(PREPAID).abs() + rounding;
    // Cash rounding of up to one unit often goes undeclared.
    let is_excessive = due.value > Decimal::ZERO && due.value > left + Decimal::ONE;
    (is_excessive && !asked_on_page.contains(&due.value)).then(|| {
        let text = format!(
            "The invoice's XML asks for {}, but its total of {} leaves only {} to pay.",
            due.value,
            total.value,
            left.round_dp(total.value.scale())
        );
        Claim::new(&AMOUNT_DUE_UNEXPLAINED, text, due).citing(total)
    })
}

impl<'a> Header<'a> {
    fn of(document: &'a Document) -> Self {
        let spans = document.spans.iter().filter(|span| span.channel == Channel::Xml);
        Self(spans.filter_map(Element::new).collect())
    }

    fn all(&self, endings: &[&str]) -> impl Iterator<Item = &Element<'a>> {
        let with = |ending: &&str| {
            let found = self.0.iter().filter(|element| element.plain_path.ends_with(*ending));
            found.take(MAX_NAMESAKES).collect::<Vec<_>>()
        };
        endings.iter().flat_map(with)
    }

    fn at(&self, path: &str) -> Option<&str> {
        self.0.iter().find(|element| element.path == path).map(Element::text)
    }

    fn text(&self, endings: &[&str]) -> Option<Cited<String>> {
        let element = self.all(endings).next()?;
        Some(element.cite(element.text().split_whitespace().collect::<Vec<_>>().join(" ")))
    }

    /// `2026-03-05`, with or without a zone, or `20260305`.
    fn date(&self, endings: &[&str]) -> Option<Cited<Date>> {
        self.all(endings).find_map(|element| {
            let digits: String = element.text().chars().filter(|c| *c != '-').take(8).collect();
            Some(element.cite(digits.parse().ok()?))
        })
    }

    /// Tax may be given a second time, in the currency of the seller's accounts.
    fn amount(&self, endings: &[&str], currency: Option<&str>) -> Option<Cited<Decimal>> {
        let is_foreign = |element: &&Element| {
            let own = self.at(&format!("{}/@currencyID", element.path));
            own.zip(currency).is_some_and(|(own, wanted)| !own.eq_ignore_ascii_case(wanted))
        };
        let element = self.all(endings).min_by_key(is_foreign)?;
        let text = Some(element.text()).filter(|text| text.len() <= MAX_AMOUNT_BYTES)?;
        Some(element.cite(text.parse().ok()?))
    }

    /// EN 16931 requires that net and tax make the total. Other profiles mean other things by them.
    fn must_add_up(&self) -> bool {
        self.all(SPECIFICATION).any(|element| element.text().contains("en16931"))
            && self.all(ROUNDING).next().is_none()
    }

    /// The VAT id comes before a national tax number.
    fn tax_id(&self) -> Option<Cited<String>> {
        let scheme = |element: &Element| self.at(&format!("{}/@schemeID", element.path));
        let is_national = |element: &&Element| {
            let parent = element.path.rsplit_once('/').map_or("", |(parent, _)| parent);
            let scheme = scheme(element).filter(|scheme| matches!(*scheme, "VA" | "VAT"));
            !matches!(
                scheme.or_else(|| self.at(&format!("{parent}/TaxScheme/ID"))),
                Some("VA" | "VAT" | "GST")
            )
        };
        let is_complete = |element: &&Element| {
            element.text().bytes().filter(u8::is_ascii_digit).count() >= MIN_TAX_ID_DIGITS
        };
        let is_for_tax = |element: &&Element| {
            scheme(element)
                .is_some_and(|scheme| TAX_SCHEMES.iter().any(|tax| scheme.ends_with(tax)))
        };
        let ids = self.all(TAX_ID).chain(self.all(PARTY_ID).filter(is_for_tax));
        let element = ids.filter(is_complete).min_by_key(is_national)?;
        Some(element.cite(element.text().split_whitespace().collect()))
    }

    fn joined(&self, parents: &[&str], parts: &[&str], separator: &str) -> Option<Cited<String>> {
        let paths = parents
            .iter()
            .flat_map(|parent| parts.iter().map(move |part| format!("{parent}{part}")));
        let parts: Vec<_> = paths.filter_map(|path| self.text(&[&path])).collect();
        let sources = Sources::gather(parts.iter().map(|part| part.sources.first().clone()))?;
        let texts: Vec<&str> = parts.iter().map(|part| part.value.as_str()).collect();
        Some(Cited::new(texts.join(separator), sources))
    }

    fn kind(&self) -> Option<Cited<Kind>> {
        let witness = self.all(TYPE_CODE).next();
        let has_credit_code = witness.is_some_and(|code| CREDIT_CODES.contains(&code.text()));
        let witness =
            witness.or_else(|| self.all(NUMBER).next()).or_else(|| self.all(TOTAL).next())?;
        let is_credit = has_credit_code || witness.root.ends_with("CreditNote");
        Some(witness.cite(if is_credit { Kind::CreditNote } else { Kind::Invoice }))
    }
}
