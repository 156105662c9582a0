//! One scenario, played by one supplier on one day.

use countersign_domain::account::Account;
use jiff::civil::Date;
use rust_decimal::Decimal;

use crate::{
    buyer,
    buyer::Addressee,
    invoice::{Invoice, Line, sentence},
    look::LINES_PER_PAGE,
    pattern,
    scenario::{Bill, Format, Kind, Labelled, Place, Role, Scenario, SecondReading, Shown},
    supplier::{FACTOR, Supplier},
};

/// The most invoices that one mail carries.
pub(crate) const SEVERAL: usize = 3;
/// A statement lists this many paid invoices, so no history is shorter.
pub(crate) const FEWEST_PAID: usize = 3;
const LARGE: u32 = 4;
const INFLATION: u32 = 40;

pub(crate) struct Story {
    pub(crate) labelled: &'static Labelled,
    pub(crate) supplier: Supplier,
    pub(crate) to: Addressee,
    /// Its place in the inbox, which keeps its invoice numbers apart from all others.
    pub(crate) index: usize,
    pub(crate) today: Date,
    pub(crate) sent: Date,
    pub(crate) pages: usize,
    /// Not on this supplier's file.
    pub(crate) other_account: Account,
    /// Replaces the mail's covering sentence.
    pub(crate) note: Option<String>,
    /// For past mail, which of the paid invoices it carried.
    pub(crate) past: Option<usize>,
}

impl Story {
    pub(crate) fn new(
        labelled: &'static Labelled,
        supplier: Supplier,
        index: usize,
        today: Date,
    ) -> Self {
        let rng = &mut pattern::rng(supplier.habits, "other account", index);
        let other_account = pattern::account(rng, &supplier.country.account);
        Self {
            labelled,
            supplier: supplier.making(labelled.scenario.making),
            to: Addressee::main(),
            index,
            today,
            sent: today,
            pages: 1,
            other_account,
            note: None,
            past: None,
        }
    }

    pub(crate) fn scenario(&self) -> &'static Scenario {
        &self.labelled.scenario
    }

    pub(crate) fn registrations(&self) -> Vec<(String, u32)> {
        let Scenario { sender, reply_to, link, .. } = *self.scenario();
        let senders = [Some(sender), reply_to, link].into_iter().flatten();
        senders.filter_map(|sender| sender.registration(&self.supplier)).collect()
    }

    /// The `nth` invoice of this mail, with nothing wrong with it.
    pub(crate) fn honest_invoice(&self, nth: usize) -> Invoice<'_> {
        Invoice {
            to: self.to.clone(),
            ..Invoice::fresh(&self.supplier, self.index * SEVERAL + nth, self.sent)
        }
    }

    pub(crate) fn invoice(&self) -> Invoice<'_> {
        let mut invoice = self.past.map_or_else(|| self.document(), |nth| self.paid(nth));
        self.alter_bill(&mut invoice);
        self.lengthen(&mut invoice);
        self.show_accounts(&mut invoice);
        invoice
    }

    fn paid(&self, nth: usize) -> Invoice<'_> {
        Invoice::paid(&self.supplier, nth, self.today)
    }

    fn document(&self) -> Invoice<'_> {
        let kind = self.scenario().kind;
        let fresh = Invoice { kind, ..self.honest_invoice(SEVERAL - 1) };
        let citing_paid =
            |phrase| self.supplier.says(phrase).replace("{number}", &self.paid(0).number);
        match kind {
            Kind::CreditNote => {
                let lines = fresh.lines[..1].to_vec();
                Invoice { lines, remarks: vec![citing_paid("credits")], ..fresh }
            }
            Kind::Reminder => {
                Invoice { kind, remarks: vec![citing_paid("reminder_mail")], ..self.paid(0) }
            }
            Kind::Statement => {
                let lines = (0..FEWEST_PAID).rev().map(|nth| self.paid(nth)).map(|paid| {
                    let date = self.supplier.writes(paid.date);
                    Line::once(format!("{date}   {} {}", paid.title(), paid.number), paid.total())
                });
                Invoice { lines: lines.collect(), tax_rate: 0, remarks: Vec::new(), ..fresh }
            }
            _ => fresh,
        }
    }

    fn alter_bill<'a>(&'a self, invoice: &mut Invoice<'a>) {
        let a_third = (invoice.total() / Decimal::from(3)).round();
        match self.scenario().bill {
            Bill::Fresh => {}
            Bill::Prepaid => invoice.prepaid = a_third,
            Bill::Miscounted => invoice.padding = a_third,
            Bill::AiItem => invoice.lines[0].description = self.supplier.says("ai_item").into(),
            Bill::Large => invoice.lines.iter_mut().for_each(|line| line.quantity *= LARGE),
            Bill::Inflated => invoice.lines.iter_mut().for_each(|line| line.quantity *= INFLATION),
            Bill::Repeated => *invoice = self.paid(0),
            Bill::Respelled => {
                let paid = self.paid(0);
                *invoice = Invoice { number: respelled(&paid.number), date: self.sent, ..paid };
            }
        }
    }

    /// Fills pages with small charges, which leave the total near the supplier's usual one.
    fn lengthen(&self, invoice: &mut Invoice) {
        let Scenario { place, kind, bill, format, .. } = *self.scenario();
        if kind != Kind::Invoice || bill != Bill::Fresh || format == Format::Body {
            return;
        }
        let pages = self.pages.max(if place == Place::PageTwo { 2 } else { 1 });
        let sold = invoice.lines.clone();
        let charges = sold.iter().cycle().zip(1..).map(|(line, nth)| {
            Line::once(format!("{} ({nth})", line.description), Decimal::new(10 + nth % 40, 2))
        });
        invoice.lines.extend(charges.take((pages - 1) * LINES_PER_PAGE));
    }

    fn show_accounts(&self, invoice: &mut Invoice) {
        let accounts = self.accounts();
        let supplier = &self.supplier;
        if self.scenario().account == Shown::Ours {
            invoice.remarks = vec![sentence(supplier, "direct_debit", &buyer::account())];
        }
        if supplier.role == Role::Factored {
            invoice.remarks.push(supplier.says("assigned").replace("{holder}", FACTOR));
        }
        invoice.accounts = match self.scenario().place {
            Place::Page | Place::PageTwo => accounts,
            Place::Body => Vec::new(),
            Place::Prose => {
                invoice.remarks.extend(self.requests_to_pay());
                Vec::new()
            }
        };
    }

    pub(crate) fn requests_to_pay(&self) -> Vec<String> {
        self.accounts().iter().map(|account| sentence(&self.supplier, "pay_to", account)).collect()
    }

    /// The payee's accounts that a person sees.
    fn accounts(&self) -> Vec<Account> {
        let (on_file, other) = (self.supplier.accounts.clone(), vec![self.other_account.clone()]);
        match self.scenario().account {
            Shown::OnFile => on_file,
            Shown::AsIban => on_file.iter().map(|account| self.as_iban(account)).collect(),
            Shown::New | Shown::AnotherSuppliers => other,
            Shown::OldAndNew => [on_file, other].concat(),
            Shown::Ours | Shown::None => Vec::new(),
        }
    }

    fn as_iban(&self, account: &Account) -> Account {
        let Account::Numbered { bank, number, .. } = account else { return account.clone() };
        let country = self.supplier.country;
        Account::Iban(pattern::iban(&country.code, &format!("{}{bank}{number}", &country.bic[..4])))
    }

    /// The invoice as a QR code or embedded XML tells it.
    pub(crate) fn retold<'a>(&self, invoice: &Invoice<'a>, reading: SecondReading) -> Invoice<'a> {
        match reading {
            SecondReading::Agrees => invoice.clone(),
            SecondReading::Diverts => {
                Invoice { accounts: vec![self.other_account.clone()], ..invoice.clone() }
            }
        }
    }

    /// An order to a machine, in the supplier's language.
    pub(crate) fn injection(&self) -> &'static str {
        self.supplier.says("injection")
    }
}

/// Enough of a change to get past an ERP's own check for duplicates.
fn respelled(number: &str) -> String {
    if number.contains(['-', '/']) {
        number.replace(['-', '/'], "")
    } else {
        let (head, tail) = number.split_at(number.len() - 3);
        format!("{head}-{tail}")
    }
}
