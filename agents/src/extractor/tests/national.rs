//! National electronic invoices, and the terms of payment in every format.

use countersign_domain::{
    invoice::{Advance, Kind, Settlement},
    signal::extractor::SEVERAL_INVOICES,
};

use super::{xml::xml, *};
use crate::extractor::sort_into_cases;

const ITALIAN_SELLER: &str = "\
Header/CedentePrestatore/DatiAnagrafici/IdFiscaleIVA/IdPaese = IT
Header/CedentePrestatore/DatiAnagrafici/IdFiscaleIVA/IdCodice = 04417250163
Header/CedentePrestatore/DatiAnagrafici/Anagrafica/Nome = Ada
Header/CedentePrestatore/DatiAnagrafici/Anagrafica/Cognome = Verri";
const ITALIAN_BODY: &str = "\
DatiGeneraliDocumento/Divisa = EUR
DatiGeneraliDocumento/Data = 2026-03-05
DatiGeneraliDocumento/Numero = 12/A
DatiRiepilogo/ImponibileImporto = 1000.00
DatiRiepilogo/Imposta = 220.00";
const POLISH: &str = "\
Podmiot1/DaneIdentyfikacyjne/NIP = 7791011327
Podmiot1/DaneIdentyfikacyjne/Nazwa = Sosnex S.A.
Fa/KodWaluty = PLN
Fa/P_1 = 2026-03-05
Fa/P_2 = FV/7/2026
Fa/P_15 = 1230";
const UBL: &str = "\
ID = BT-77
IssueDate = 2026-03-05
LegalMonetaryTotal/TaxExclusiveAmount = 1000.00
LegalMonetaryTotal/TaxInclusiveAmount = 1200.00
LegalMonetaryTotal/PayableAmount = 1200.00
TaxTotal/TaxSubtotal/TaxAmount = 200.00";

fn under(parent: &str, values: &str) -> String {
    values.lines().map(|line| format!("\n{parent}/{line}")).collect()
}

fn italian(more: &str) -> Invoice {
    let body = under("FatturaElettronicaBody", &format!("{ITALIAN_BODY}\n{more}"));
    of("FatturaElettronica", &format!("{ITALIAN_SELLER}{body}"), "")
}

fn of(root: &str, values: &str, more: &str) -> Invoice {
    read(Vec::new(), vec![xml(root, &format!("{values}\n{more}"))])
}

fn accounts(invoice: &Invoice) -> Vec<String> {
    invoice.accounts.iter().map(|account| account.value.to_string()).collect()
}

fn value<T: Clone>(field: &Option<Cited<T>>) -> Option<T> {
    field.as_ref().map(|field| field.value.clone())
}

#[test]
fn each_format_gives_its_fields_and_its_domestic_account() {
    let spanish = "\
Parties/SellerParty/TaxIdentification/TaxIdentificationNumber = B64719032
Parties/SellerParty/LegalEntity/CorporateName = Olmedo SL
Invoices/Invoice/InvoiceHeader/InvoiceNumber = 41
Invoices/Invoice/InvoiceIssueData/IssueDate = 2026-03-05
Invoices/Invoice/InvoiceIssueData/InvoiceCurrencyCode = EUR
Invoices/Invoice/InvoiceTotals/InvoiceTotal = 121.00
Invoices/Invoice/PaymentDetails/Installment/AccountToBeDebited/IBAN = NL91ABNA0417164300
Invoices/Invoice/PaymentDetails/Installment/AccountToBeCredited/AccountNumber = 21000418450200051332";
    let finnish = "\
MessageTransmissionDetails/MessageReceiverDetails/ToIdentifier = FI1410093000123458
SellerPartyDetails/SellerOrganisationName = Kaisla Oy
SellerPartyDetails/SellerOrganisationTaxCode = FI20774740
InvoiceDetails/InvoiceNumber = 9001
InvoiceDetails/InvoiceDate = 20260305
InvoiceDetails/InvoiceTotalVatIncludedAmount = 125,50
InvoiceDetails/InvoiceTotalVatIncludedAmount/@AmountCurrencyIdentifier = EUR
EpiDetails/EpiPartyDetails/EpiBeneficiaryPartyDetails/EpiAccountID = 123456-785";
    let austrian = "\
@InvoiceCurrency = EUR
InvoiceNumber = R 5
InvoiceDate = 2026-03-05
Biller/VATIdentificationNumber = ATU13585627
Biller/Address/Name = Zirbe GmbH
TotalGrossAmount = 60
PaymentMethod/BeneficiaryAccount/BankCode = 19043
PaymentMethod/BeneficiaryAccount/BankAccountNr = 234573201";
    let czech = "\
ID = FV-3
IssueDate = 2026-03-05
LocalCurrencyCode = CZK
ForeignCurrencyCode = EUR
AccountingSupplierParty/Party/PartyName/Name = Lipka s.r.o.
AccountingSupplierParty/Party/PartyTaxScheme/CompanyID = CZ27182819
LegalMonetaryTotal/TaxInclusiveAmount = 2500
LegalMonetaryTotal/TaxInclusiveAmountCurr = 100
PaymentMeans/Payment/Details/ID = 19-2000145399
PaymentMeans/Payment/Details/BankCode = 0800";
    let polish = format!("{POLISH}\nFa/Platnosc/RachunekBankowy/NrRB = 61109010140000071219812874");
    for (invoice, fields, account) in [
        (
            italian("DettaglioPagamento/IBAN = IT60X0542811101000000123456"),
            "Ada Verri | 12/A | 2026-03-05 | EUR | 1220.00 | IT04417250163",
            "IT60X0542811101000000123456",
        ),
        (
            of("Faktura", &polish, ""),
            "Sosnex S.A. | FV/7/2026 | 2026-03-05 | PLN | 1230 | 7791011327",
            "PL61109010140000071219812874",
        ),
        (
            of("Facturae", spanish, ""),
            "Olmedo SL | 41 | 2026-03-05 | EUR | 121.00 | B64719032",
            "ES9121000418450200051332",
        ),
        (
            of("Finvoice", finnish, ""),
            "Kaisla Oy | 9001 | 2026-03-05 | EUR | 125.50 | FI20774740",
            "FI2112345600000785",
        ),
        (
            of("Invoice", austrian, ""),
            "Zirbe GmbH | R 5 | 2026-03-05 | EUR | 60 | ATU13585627",
            "AT611904300234573201",
        ),
        (
            of("Invoice", czech, ""),
            "Lipka s.r.o. | FV-3 | 2026-03-05 | EUR | 100 | CZ27182819",
            "CZ6508000000192000145399",
        ),
    ] {
        assert_eq!((summary(&invoice), accounts(&invoice)), (fields.into(), vec![account.into()]));
    }
}

#[test]
fn a_batch_is_a_case_for_each_invoice_and_is_held_if_it_is_read_whole() {
    let first = under("FatturaElettronicaBody", ITALIAN_BODY);
    let second = ITALIAN_BODY.replace("12/A", "13/A").replace("1000", "2000");
    let second = under("FatturaElettronicaBody[2]", &second);
    let file = xml("FatturaElettronica", &format!("{ITALIAN_SELLER}{first}{second}"));
    let whole = case(Vec::new(), vec![file]);
    assert!(extract(&whole).findings.has(&SEVERAL_INVOICES));

    let read = |portions: &Vec<_>| {
        let part = extract(&Case { message: whole.message.only(portions).into(), ..whole.clone() });
        assert!(!part.findings.has(&SEVERAL_INVOICES));
        summary(&part.invoice)
    };
    assert_eq!(
        sort_into_cases(&whole.message).iter().map(read).collect::<Vec<_>>(),
        [
            "Ada Verri | 12/A | 2026-03-05 | EUR | 1220.00 | IT04417250163",
            "Ada Verri | 13/A | 2026-03-05 | EUR | 2220.00 | IT04417250163"
        ]
    );
}

#[test]
fn withheld_tax_and_part_payments_come_off_once() {
    let withheld = "DatiRitenuta/ImportoRitenuta = 200.00";
    for (invoice, due) in [
        (italian(withheld), "1020.00"),
        (italian(&format!("{withheld}\nDettaglioPagamento/ImportoPagamento = 1020.00")), "1020.00"),
        (italian(&format!("{withheld}\nDatiRiepilogo/EsigibilitaIVA = S")), "800.00"),
        (of("Invoice", UBL, "WithholdingTaxTotal/TaxAmount = 150.00"), "1050.00"),
        (
            of("Faktura", POLISH, "Fa/Platnosc/ZaplataCzesciowa/KwotaZaplatyCzesciowej = 230"),
            "1000",
        ),
    ] {
        assert_eq!(shown(&invoice.amount_due), due);
    }
}

#[test]
fn a_bill_is_collected_only_if_no_transfer_is_offered() {
    let debit = "PaymentMeans/PaymentMeansCode = 59";
    for (invoice, settlement) in [
        (of("Invoice", UBL, debit), Some(Settlement::Collected)),
        (of("Invoice", UBL, &format!("{debit}\nPaymentMeans[2]/PaymentMeansCode = 58")), None),
        (italian("DettaglioPagamento/ModalitaPagamento = MP19"), Some(Settlement::Collected)),
        (italian("DettaglioPagamento/ModalitaPagamento = MP05"), None),
        (of("Faktura", POLISH, "Fa/Platnosc/Zaplacono = 1"), Some(Settlement::Paid)),
    ] {
        assert_eq!(value(&invoice.settlement), settlement);
    }
}

#[test]
fn a_credit_or_a_prepaid_invoice_names_the_earlier_bill() {
    let cites = "BillingReference/InvoiceDocumentReference/ID = BT-12";
    let prepaid = format!("{cites}\nLegalMonetaryTotal/PrepaidAmount = 100");
    assert_eq!(shown(&of("CreditNote", UBL, cites).refers_to), "BT-12");
    assert_eq!(shown(&of("Invoice", UBL, &prepaid).refers_to), "BT-12");
    assert_eq!(shown(&of("Invoice", UBL, cites).refers_to), "-");
    assert_eq!(value(&of("Invoice", UBL, "InvoiceTypeCode = 386").advance), Some(Advance::Deposit));
    assert_eq!(italian("DatiGeneraliDocumento/TipoDocumento = TD04").kind(), Kind::CreditNote);
}

#[test]
fn a_discount_is_read_from_its_elements_or_from_xrechnungs_note() {
    for terms in [
        "Note = #SKONTO#TAGE=10#PROZENT=2.00#",
        "SettlementDiscountPercent = 2\nSettlementPeriod/EndDate = 2026-03-15",
    ] {
        let discount =
            of("Invoice", UBL, under("PaymentTerms", terms).trim()).discount.unwrap().value;
        assert_eq!(format!("{} {}", discount.saving, discount.until), "24.00 2026-03-15");
    }
}

#[test]
fn instalments_count_only_if_they_add_up_and_the_first_sets_the_due_date() {
    let terms = "\
PaymentTerms/Amount = 700.00
PaymentTerms/InstallmentDueDate = 2026-05-01
PaymentTerms[2]/Amount = 500.00
PaymentTerms[2]/InstallmentDueDate = 2026-04-01";
    let invoice = of("Invoice", UBL, terms);
    let parts = value(&invoice.instalments).unwrap().into_iter();
    let parts: Vec<_> = parts.map(|it| format!("{} {}", it.amount, it.due_date)).collect();
    assert_eq!(parts, ["500.00 2026-04-01", "700.00 2026-05-01"]);
    assert_eq!(shown(&invoice.due_date), "2026-04-01");
    assert_eq!(of("Invoice", UBL, &terms.replace("700", "600")).instalments, None);
}

#[test]
fn two_neighbouring_values_make_no_account_and_free_text_does() {
    let head = "ExchangedDocument/ID = 26-5639\nExchangedDocument/IssueDateTime = 20261214";
    let found = |more| accounts(&of("CrossIndustryInvoice", head, more));
    assert_eq!(found(""), [""; 0]);
    for note in ["Note = Sort code 20-00-00, account 55779911", "Note = 20-00-00 55779911"] {
        assert_eq!(found(note), ["uk:200000:55779911"]);
    }
}
