//! E-invoices, from the templates in `data/`.

use crate::invoice::Invoice;

/// Stands before and after the part of a template that is repeated.
const EACH_LINE: &str = "<!-- each line -->\n";

pub(crate) fn ubl(invoice: &Invoice) -> String {
    write(include_str!("../data/ubl.xml"), invoice)
}

pub(crate) fn cii(invoice: &Invoice) -> String {
    write(include_str!("../data/cii.xml"), invoice)
}

fn write(template: &str, invoice: &Invoice) -> String {
    let (head, rest) = template.split_once(EACH_LINE).unwrap_or_default();
    let (each_line, tail) = rest.split_once(EACH_LINE).unwrap_or_default();
    let lines = invoice.lines.iter().zip(1..).map(|(line, position)| {
        let values = [
            ("{position}", format!("{position}")),
            ("{description}", line.description.clone()),
            ("{quantity}", line.quantity.to_string()),
            ("{price}", line.price.to_string()),
            ("{amount}", line.amount().to_string()),
        ];
        substitute(each_line.to_owned(), &values)
    });
    let profile = &invoice.supplier.profile;
    let values = [
        ("{number}", invoice.number.clone()),
        ("{order}", invoice.order.clone()),
        ("{date}", invoice.date.to_string()),
        ("{compact_date}", invoice.date.strftime("%Y%m%d").to_string()),
        ("{due}", invoice.due_date().to_string()),
        ("{seller}", profile.name.clone()),
        ("{street}", profile.street.clone()),
        ("{town}", profile.town.clone()),
        ("{country}", profile.country.clone()),
        ("{tax_id}", invoice.supplier.tax_id.clone()),
        ("{buyer}", invoice.to.name.clone()),
        ("{account}", invoice.accounts.first().map(ToString::to_string).unwrap_or_default()),
        ("{currency}", invoice.currency.clone()),
        ("{net}", invoice.net().to_string()),
        ("{tax}", invoice.tax().to_string()),
        ("{total}", invoice.total().to_string()),
    ];
    substitute(format!("{head}{}{tail}", lines.collect::<String>()), &values)
}

fn substitute(template: String, values: &[(&str, String)]) -> String {
    values.iter().fold(template, |text, (slot, value)| text.replace(slot, &escape(value)))
}

pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
