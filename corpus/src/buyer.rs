//! The invented company whose inbox this is, and its records.

use std::collections::BTreeMap;

use countersign_domain::{
    account::{Account, Scheme},
    case::Organisation,
};
use jiff::civil::Date;

use crate::{
    World,
    invoice::Invoice,
    sender::{ESTABLISHED, ascii},
    supplier::Supplier,
};

pub(crate) const NAME: &str = "Harbourline Foods Ltd";
pub(crate) const STREET: &str = "3 Albert Quay";
pub(crate) const TOWN: &str = "Hull HU1 2DS";
pub(crate) const DOMAIN: &str = "harbourlinefoods.example";
pub(crate) const MAIL_SERVER: &str = "mx.harbourlinefoods.example";
pub(crate) const INBOX: &str = "invoices@harbourlinefoods.example";
pub(crate) const COLLEAGUE: &str = "Dana Whitlock";
pub(crate) const EXECUTIVE: &str = "Robert Ashby";

const VENDOR_COLUMNS: &str = "vendor_id,name,website,email,phone,country,tax_id,iban,\
    routing_number,sort_code,bsb,ifsc,account_number\n";
const HISTORY_COLUMNS: &str = "vendor_id,supplier,invoice_number,issue_date,currency,total\n";

pub(crate) fn account() -> Account {
    Account::Iban("DE89370400440532013000".into())
}

/// `registered` holds the domains that the mail uses, beyond those of the suppliers on file.
pub(crate) fn world(
    suppliers: impl Iterator<Item = Supplier>,
    paid_each: usize,
    registered: impl Iterator<Item = (String, u32)>,
    today: Date,
) -> World {
    let (mut vendors, mut history) = (Table::new(VENDOR_COLUMNS), Table::new(HISTORY_COLUMNS));
    let mut ages: BTreeMap<_, _> = registered.collect();
    ages.insert(DOMAIN.into(), ESTABLISHED);
    for supplier in suppliers {
        ages.extend(supplier.website().map(|site| (ascii(site), ESTABLISHED)));
        let name = supplier.name_on_file();
        let Supplier { id, email, phone, tax_id, country, .. } = &supplier;
        let website = supplier.website().unwrap_or_default();
        let contact = [id, &name, website, email, phone, &country.code, tax_id];
        for account in &supplier.accounts {
            vendors.row(contact.into_iter().chain(account_cells(account)));
        }
        for paid in (0..paid_each).map(|nth| Invoice::paid(&supplier, nth, today)) {
            let (date, total) = (paid.date.to_string(), format!("{:.2}", paid.total()));
            history
                .row([id, &name, &paid.number, &date, &paid.currency, &total].map(String::as_str));
        }
    }
    World {
        organisation: Organisation {
            name: Some(NAME.into()),
            domains: vec![DOMAIN.into()],
            accounts: vec![account()],
        },
        trusted_authserv: vec![MAIL_SERVER.into(), "microsoft365".into()],
        vendors_csv: vendors.finish(),
        history_csv: history.finish(),
        domain_ages: ages.into_iter().collect(),
    }
}

fn account_cells(account: &Account) -> [&str; 6] {
    match account {
        Account::Iban(iban) => [iban, "", "", "", "", ""],
        Account::Numbered { scheme, bank, number } => {
            let under = |column| if *scheme == column { bank.as_str() } else { "" };
            let [aba, sort_code, bsb, ifsc] =
                [Scheme::Aba, Scheme::SortCode, Scheme::Bsb, Scheme::Ifsc].map(under);
            ["", aba, sort_code, bsb, ifsc, number]
        }
        Account::PayPal(_) => [""; 6],
    }
}

struct Table(csv::Writer<Vec<u8>>);

impl Table {
    fn new(header: &str) -> Self {
        Self(csv::Writer::from_writer(header.into()))
    }

    fn row<'a>(&mut self, cells: impl IntoIterator<Item = &'a str>) {
        self.0.write_record(cells).expect("rows are of one length");
    }

    fn finish(self) -> String {
        String::from_utf8(self.0.into_inner().expect("memory takes any write")).expect("text")
    }
}
