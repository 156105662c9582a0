//! The buyer's records, and the domains that a registry would know.

use std::collections::BTreeMap;

use countersign_domain::{
    account::{Account, Scheme},
    case::Organisation,
};
use jiff::civil::Date;

use crate::{
    Sample, buyer,
    invoice::Invoice,
    sender::{ESTABLISHED, ascii},
    supplier::Supplier,
};

const VENDOR_COLUMNS: &str = "vendor_id,name,website,email,phone,country,tax_id,iban,\
    routing_number,sort_code,bsb,ifsc,account_number\n";
const HISTORY_COLUMNS: &str = "vendor_id,supplier,invoice_number,issue_date,currency,total\n";

/// A buyer, its records, and the mail that it receives.
pub struct World {
    pub organisation: Organisation,
    pub trusted_authserv: Vec<String>,
    /// In Countersign's own columns.
    pub vendors_csv: String,
    pub history_csv: String,
    pub orders_csv: Option<String>,
    /// What an administrator attests, for habits to be learned from.
    pub past_mail: Vec<Sample>,
    /// Each registered domain and its age in days, for a registry on loopback.
    pub domain_ages: Vec<(String, u32)>,
}

/// `registered` holds the domains that the mail uses, beyond those of the suppliers on file.
pub(crate) fn assemble(
    suppliers: impl Iterator<Item = Supplier>,
    paid_each: usize,
    registered: impl Iterator<Item = (String, u32)>,
    today: Date,
) -> World {
    let (mut vendors, mut history) = (Table::new(VENDOR_COLUMNS), Table::new(HISTORY_COLUMNS));
    let mut ages: BTreeMap<_, _> = registered.collect();
    ages.insert(buyer::DOMAIN.into(), ESTABLISHED);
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
            name: Some(buyer::NAME.into()),
            domains: vec![buyer::DOMAIN.into()],
            accounts: vec![buyer::account()],
            ..Organisation::default()
        },
        trusted_authserv: vec![buyer::MAIL_SERVER.into(), "microsoft365".into()],
        vendors_csv: vendors.finish(),
        history_csv: history.finish(),
        orders_csv: None,
        past_mail: Vec::new(),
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
