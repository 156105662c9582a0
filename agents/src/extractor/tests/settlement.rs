//! Whether a bill is to be paid by transfer at all.

use countersign_domain::signal::extractor::SETTLEMENT_UNCLEAR;

use super::*;
use crate::testing::mail;

fn settlement(mails: Vec<Mail>, documents: Vec<Document>) -> String {
    let Extracted { invoice, findings, .. } = extract(&case(mails, documents));
    match invoice.settlement {
        Some(settlement) => format!("{:?}", settlement.value),
        None if findings.has(&SETTLEMENT_UNCLEAR) => "Unclear".into(),
        None => "Owed".into(),
    }
}

#[track_caller]
fn assert_all(expected: &str, lines: &[&str]) {
    let rows: Vec<_> = lines.iter().map(|line| (*line, expected)).collect();
    assert_each(&rows, |words| settlement(Vec::new(), vec![bill_saying(words)]));
}

#[test]
fn a_debit_or_a_card_that_will_be_charged_is_collected() {
    assert_all(
        "Collected",
        &[
            "We'll take £1,200.00 from your bank account on or just after 24 November.",
            "Payment method:  Direct Debit",
            "Your Visa ending 0042 will be charged on 12 November 2026.",
            "Nothing to pay: you are on Direct Debit, and we will collect this next week.",
            "AutoPay is scheduled for 11/25/2026. Do not pay.",
            "Den Betrag buchen wir am 15. November von Ihrem Konto ab.",
            "Wir ziehen den Betrag mit der SEPA-Basislastschrift zum Mandat 77 ein.",
            "Zahlungsart\nBankeinzug",
            "Het bedrag wordt rond 25 november automatisch van uw rekening afgeschreven.",
            "Deze factuur wordt betaald via domiciliëring. U hoeft niets te doen.",
            "Betaalwijze: automatische incasso",
            "Ce montant sera prélevé le 25/11/2026 sur votre compte.",
            "Mode de règlement : prélèvement SEPA",
            "Règlement par LCR directe",
            "Forma de pago: recibo domiciliado",
            "El importe se cargará en su cuenta el 25/11/2026.",
            "Pagamento: Ri.Ba. 60 gg d.f.f.m.",
            "L'importo verrà addebitato sul vostro conto tramite SDD.",
            "Nous prélevons ce montant en fin de mois.",
            "Pasaremos el recibo al cobro en su cuenta.",
            "We will collect this by Direct Debit, so you can relax.",
            "Si tratta di addebito SDD in data 20/11/2026.",
            "Betaling: incasso",
            "U hoeft niets over te maken: wij schrijven dit bedrag rond 25-11-2026 af.",
            "Forma płatności: polecenie zapłaty",
        ],
    );
}

#[test]
fn a_caption_counts_from_the_cell_beside_or_above_as_it_does_in_the_line() {
    assert_all(
        "Collected",
        &[
            "Payment method: Credit card",
            "Payment method:  Credit card",
            "Payment method\nVisa",
            "Betaalwijze:\nCreditcard",
        ],
    );
    assert_all("Unclear", &["Zahlungsart\nKreditkarte", "Payment  Mastercard"]);
    assert_all(
        "Owed",
        &[
            "Payment method:  Bank transfer",
            "Payment options:\nCredit card",
            "Payment\nVisa\nBank transfer",
        ],
    );
}

#[test]
fn a_bill_that_says_so_is_paid() {
    assert_all(
        "Paid",
        &[
            "PAID",
            "Paid by Mastercard on 10 Nov 2026",
            "This invoice has been paid in full. Thank you.",
            "Amount paid  £1,200.00",
            "Payments  -£1,200.00\nBalance due  £0.00",
            "Betrag dankend erhalten.",
            "Die Rechnung wurde bereits per Kreditkarte bezahlt.",
            "Reeds betaald via iDEAL.",
            "Deze factuur is voldaan.",
            "Facture acquittée le 10/11/2026 par carte bancaire.",
            "Payé par CB",
            "Pagado con tarjeta el 10/11/2026.",
            "PAGADA",
            "Fattura già saldata con carta di credito.",
            "Pagato con bonifico il 09/11/2026",
            "L'importo è stato addebitato sulla carta il 10/11/2026.",
            "Su tarjeta ha sido cargada el 10/11/2026.",
            "Wij hebben uw betaling in goede orde ontvangen.",
            "Nous avons bien reçu votre règlement.",
            "Zahlung per PayPal erhalten am 10.11.2026",
            "Der Rechnungsbetrag wurde per Vorkasse beglichen.",
            "Zapłacono kartą",
        ],
    );
}

#[test]
fn an_offer_a_condition_or_a_failure_leaves_it_owed() {
    assert_all(
        "Owed",
        &[
            "En attendant, cette facture se règle par virement.",
            "Abonado  93450",
            "We ontvangen £1,200.00 graag uiterlijk 24-11-2026.",
            "You can also pay by Direct Debit.",
            "Why not switch to Direct Debit?",
            "If you pay by Direct Debit, this will be collected on the due date.",
            "Ways to pay\n\nDirect Debit\n\nBank transfer",
            "We accept Visa and Mastercard.",
            "Your Direct Debit was returned unpaid.",
            "This invoice will not be collected by Direct Debit.",
            "Goods remain our property until paid in full.",
            "Invoices must be paid in full within 30 days.",
            "To be paid by card or transfer.",
            "If you have already paid, please ignore this.",
            "Your last invoice was paid on 3 October 2026.",
            "Amount paid  £0.00",
            "All wire fees are paid by the sender.",
            "TVA acquittée sur les encaissements.",
            "TVA non applicable, art. 293 B du CGI.",
            "Paid on: __________",
            "35129 Padova (PD)",
            "La fattura sarà emessa all'incasso.",
            "Al betaald? Dan hoeft u niets te doen.",
            "Prepaid SIM, paid up front  2  15.00  30.00",
            "Als bezahlt gilt die Rechnung erst mit der Gutschrift.",
            "The pallets will be collected on Friday.",
            "Gerne können Sie auch per Lastschrift zahlen.",
            "Die Ware bleibt bis zur vollständigen Bezahlung unser Eigentum.",
            "Sofern ein Mandat vorliegt, wird der Betrag abgebucht.",
            "Der Betrag konnte nicht abgebucht werden.",
            "Wilt u voortaan per automatische incasso betalen?",
            "Het bedrag dient binnen 14 dagen voldaan te zijn.",
            "Bij te late betaling rekenen wij incassokosten.",
            "Optez pour le prélèvement automatique.",
            "Cette facture doit être réglée par virement.",
            "Domiciliation : Banque de Savoie",
            "Si lo desea, puede domiciliar sus recibos.",
            "Forma de pago: transferencia bancaria",
            "È possibile attivare l'addebito diretto.",
            "Pagamento: bonifico bancario",
            "Payment by credit card incurs a 2% fee.",
            "Pago con tarjeta disponible en nuestra web.",
            "Empresa domiciliada en Madrid",
            "Prélèvement d'échantillons du 03/11/2026    1,000.00",
            "Imposta di bollo pagata in modo virtuale il 01/11/2026",
            "Goods are sent once payment is received.",
            "Payment must be received in our account.",
            "Goods received in good order.",
            "Het bedrag dient voldaan te worden op onze rekening.",
            "Payment by card or bank transfer.",
            "Pay by card online at our portal.",
            "Payment:  Visa, Mastercard, BACS",
        ],
    );
}

#[test]
fn a_debit_that_is_not_understood_is_held() {
    assert_all(
        "Unclear",
        &[
            "Our Direct Debit run for this account goes out as agreed with Jo.",
            "Our driver received the sum at the door.",
            "Die Gebühren sind durch Ihre Anzahlung vollständig gedeckt.",
            "Nog te voldoen: nihil",
            "Ab Januar wird abgebucht. Diese Rechnung bitte bis 25.11.2026 überweisen.",
            "Le montant sera retiré en fin de mois.",
            "Transazione POS eseguita",
            "Zahlungsart: Lastschrift\nBitte überweisen Sie den Betrag.",
        ],
    );
}

#[test]
fn a_receipt_is_paid_and_settles_the_invoice_beside_it() {
    let receipt = || page("Brindle Tools Ltd\n\nReceipt\nInvoice number: 1042\nTotal  £1,200.00");
    assert_eq!(settlement(Vec::new(), vec![receipt()]), "Paid");
    assert_eq!(settlement(Vec::new(), vec![bill_saying(""), receipt()]), "Paid");
}

#[test]
fn the_covering_mail_counts_unless_it_may_mean_another_bill() {
    let rows = [
        ("Invoice 1042 will be collected by Direct Debit.", "Collected"),
        ("I paid this with the company card.", "Paid"),
        ("Invoice 1007 was paid by card. Here is the next.", "Owed"),
        ("Payment received with thanks. Here is the next.", "Unclear"),
    ];
    assert_each(&rows, |body| settlement(vec![mail(&[], body)], vec![bill_saying("")]));
}
