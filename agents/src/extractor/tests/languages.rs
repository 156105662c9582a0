//! The languages whose invoices no other test lays out.

use super::*;

/// Title, number, date, due date, tax id, net, tax and amount to pay.
const CAPTIONS: [&str; 11] = [
    "Fatura|Número|Emissão|Vencimento|CNPJ|Subtotal|IVA|Valor total",
    "Factură|Seria și nr.|Data emiterii|Data scadenței|CUI|Total fără TVA|TVA|Total de plată",
    "Fatura|Número da fatura|Data de emissão|Vencimento|Contribuinte|Total sem IVA|IVA|Total a pagar",
    "Faktura|Fakturanr|Fakturadatum|Förfallodag|Momsreg.nr|Nettobelopp|Moms|Att betala",
    "Faktura|Fakturanr.|Fakturadato|Forfaldsdato|CVR-nr.|Nettobeløb|Moms|I alt til betaling",
    "Faktura|Fakturanummer|Fakturadato|Forfall|MVA-nr.|Nettobeløp|MVA|Sum å betale",
    "Lasku|Laskun numero|Laskun pvm|Eräpäivä|ALV-tunnus|Veroton yhteensä|ALV|Maksettava",
    "Daňový doklad|Číslo faktury|Datum vystavení|Splatnost|DIČ|Základ daně|DPH|Celkem k úhradě",
    "Számla|Sorszám|Számla kelte|Fizetési határidő|Adószám|Nettó összesen|ÁFA|Fizetendő összeg",
    "Factură|Nr. factură|Data emiterii|Termen de plată|Cod fiscal|Total fără TVA|TVA|Total de plată",
    "FATURA|FATURA NUMARASI|FATURA TARİHİ|VADE TARİHİ|VKN|ARA TOPLAM|KDV|ÖDENECEK TUTAR",
];

#[test]
fn each_languages_captions_are_known() {
    let values = ["", "4471", "05.03.2026", "04.04.2026", "27182819", "80,00", "20,00", "100,00 €"];
    for captions in CAPTIONS {
        let lines =
            captions.split('|').zip(values).map(|(it, value)| format!("\n{it:20}  {value}"));
        let invoice = read_page(&format!("Lipka Ltd\n{}", lines.collect::<String>()));
        let expected = "Lipka Ltd | 4471 | 2026-03-05 | EUR | 100.00 | 27182819";
        assert_eq!(summary(&invoice), expected, "{captions}");
        assert_eq!(
            [shown(&invoice.due_date), shown(&invoice.net)],
            ["2026-04-04", "80.00"],
            "{captions}"
        );
    }
}
