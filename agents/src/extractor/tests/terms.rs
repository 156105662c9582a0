//! Due dates, discounts and instalments, for an invoice of Tuesday 10 November 2026.

use super::*;
use crate::testing::quote;

fn saying(words: &str) -> Invoice {
    read(Vec::new(), vec![bill_saying(words)])
}

#[test]
fn the_due_date_follows_from_the_terms() {
    let rows = [
        ("Terms  Net 30", "2026-12-10"),
        ("Payment terms\n14 days", "2026-11-24"),
        ("Date limite de paiement : 25/11/2026. Pas d'escompte.", "2026-11-25"),
        ("Strictly 30 days net", "2026-12-10"),
        ("Please pay within thirty days, after which we charge interest.", "2026-12-10"),
        ("Payable within 5 working days.", "2026-11-17"),
        ("Terms: 45 days end of month", "2027-01-14"),
        ("Payment is due by the 20th of the following month.", "2026-12-20"),
        ("Terms: end of following month", "2026-12-31"),
        ("Betaalbaar op het einde van de maand volgend op de factuurdatum", "2026-12-31"),
        ("Due on receipt", "2026-11-10"),
        ("Zahlbar innerhalb von zwei Wochen ohne Abzug.", "2026-11-24"),
        ("Zahlungsziel: 21 Tage netto", "2026-12-01"),
        ("Zahlbar sofort ohne Abzug.", "2026-11-10"),
        ("Bitte überweisen Sie den Betrag bis zum 3. Dezember 2026.", "2026-12-03"),
        ("Betalingstermijn: 14 dagen", "2026-11-24"),
        ("Wij verzoeken u het bedrag binnen 30 dagen over te maken.", "2026-12-10"),
        ("Gelieve het bedrag vóór 01-12-2026 over te maken.", "2026-12-01"),
        ("Conditions de paiement : 30 jours fin de mois", "2026-12-31"),
        ("Règlement à 45 jours fin de mois le 10", "2027-01-10"),
        ("Paiement à réception de facture", "2026-11-10"),
        ("Paiement à 60 jours. Pas d'escompte pour paiement anticipé.", "2027-01-09"),
        ("Forma de pago: transferencia a 60 días fecha factura", "2027-01-09"),
        ("Condiciones de pago: al contado", "2026-11-10"),
        ("Bonifico 60 gg. d.f.f.m.", "2027-01-31"),
        ("Pagamento: BB 30GG DF", "2026-12-10"),
        ("Pagamento a 30 giorni data fattura fine mese", "2026-12-31"),
        ("Invoices must be paid in full within 21 days.", "2026-12-01"),
        ("We would be grateful for your remittance within 14 days.", "2026-11-24"),
        ("Wir bitten um Begleichung binnen 14 Tagen.", "2026-11-24"),
        ("Het bedrag dient binnen 14 dagen voldaan te zijn.", "2026-11-24"),
        ("Graag zien wij uw betaling binnen dertig dagen tegemoet.", "2026-12-10"),
        ("Les sommes sont exigibles sous quinze jours.", "2026-11-25"),
        ("Cette facture doit être réglée avant le 1er décembre 2026.", "2026-12-01"),
        ("Rogamos abonen la factura en 30 días naturales.", "2026-12-10"),
        ("L'importo va corrisposto entro 30 giorni.", "2026-12-10"),
        ("Da pagarsi entro il 10/12/2026", "2026-12-10"),
        ("Termin płatności: 14 dni", "2026-11-24"),
        ("It will be collected by Direct Debit on 25/11/2026.", "2026-11-25"),
        ("Due date: 1 December 2026\nTerms: 30 days", "2026-12-01"),
    ];
    assert_each(&rows, |words| shown(&saying(words).due_date));
}

#[test]
fn other_time_limits_set_no_due_date() {
    let rows = [
        "",
        "Claims must be made within 7 days.",
        "Consulting  5 days  £1,200.00",
        "Interest is charged on late payment after 30 days.",
        "Reklamationen nur innerhalb von 8 Tagen.",
        "Garantie 90 jours",
        "Current  30 days  60 days",
    ];
    assert_each(&rows.map(|words| (words, "-")), |words| shown(&saying(words).due_date));
}

#[test]
fn a_due_date_cites_its_terms_and_the_issue_date() {
    let case = case(Vec::new(), vec![bill_saying("Payable within 30 days.")]);
    let sources = extract(&case).invoice.due_date.unwrap().sources;
    let quotes: Vec<_> = sources.iter().filter_map(|source| quote(&case, source)).collect();
    assert_eq!(quotes, ["Payable within 30 days", "10 November 2026"]);
}

#[test]
fn a_discount_has_its_own_day_and_leaves_the_whole_sum_owed() {
    let both = "24.00 until 2026-11-20, 1200.00 by 2026-12-10";
    let rows = [
        ("Terms: 2/10 net 30", both),
        ("2% 10, n/30", both),
        ("Pay £1,176.00 if paid by 20/11/2026.\nTerms: 30 days", both),
        ("10 Tage 2 % Skonto, 30 Tage netto", both),
        ("Zahlbar bis 20.11.2026 mit 2 % Skonto, bis 10.12.2026 ohne Abzug.", both),
        ("Zahlbar in 30 Tagen.\nBei Zahlung innerhalb von 10 Tagen gewähren wir 2 % Skonto.", both),
        ("Betaling binnen 30 dagen, of binnen 10 dagen met 2% betalingskorting.", both),
        ("Paiement à 30 jours.\nEscompte de 2 % pour paiement sous 10 jours.", both),
        ("Pago a 30 días.\nDescuento por pronto pago del 2% si paga en 10 días.", both),
        ("Pagamento 30 gg.\nSconto 2% per pagamento entro 10 giorni.", both),
        ("Deduct 2% (£20.00) if you pay within 10 days.", "20.00 until 2026-11-20, 1200.00 by -"),
    ];
    assert_each(&rows, |words| {
        let invoice = saying(words);
        let discount = invoice.discount.as_ref().map(|it| it.value);
        let discount = discount.map(|it| format!("{} until {}", it.saving, it.until));
        let owed = invoice.payable().unwrap().value;
        format!("{}, {owed} by {}", discount.unwrap_or_default(), shown(&invoice.due_date))
    });
}

#[test]
fn instalments_count_only_if_they_add_up() {
    let halves = "1200.00: 600.00 2026-12-31, 600.00 2027-01-31";
    let rows = [
        ("Payable in two instalments: £600.00 by 31/12/2026 and £600.00 by 31/01/2027.", halves),
        ("Zahlbar in 2 Raten zu je 600,00 € am 31.12.2026 und 31.01.2027.", halves),
        ("Paiement : 50 % le 31/12/2026 et 50 % le 31/01/2027.", halves),
        ("Bonifico 30/60 gg fine mese", halves),
        ("Vencimientos\n31/12/2026    600.00\n31/01/2027    600.00", halves),
        ("Termijn 1    31-12-2026    600.00\nTermijn 2    31-01-2027    600.00", halves),
        ("Instalments\n31/12/2026    600.00\n31/01/2027    500.00", "1200.00: "),
    ];
    assert_each(&rows, |words| {
        let invoice = saying(words);
        let plan = invoice.instalments.iter().flat_map(|plan| &plan.value);
        let plan: Vec<_> = plan.map(|it| format!("{} {}", it.amount, it.due_date)).collect();
        format!("{}: {}", invoice.payable().unwrap().value, plan.join(", "))
    });
}
