//! The arguments of a proposed refund, purchase or invoice. The limits on text are PayPal's, where it has one.

use countersign_domain::{
    host::Address,
    id::CompanyId,
    money::{Money, Unpayable},
    proposal::{self, Ask, What},
};
use rmcp::schemars::JsonSchema;
use rust_decimal::Decimal;
use serde::Deserialize;

const LONGEST_ID: usize = 64;
const LONGEST_QUOTATION: usize = 10_000;
const MOST_ITEMS: usize = 100;
const LARGEST_QUANTITY: u32 = 1_000_000;
const MOST_DECIMALS: u32 = 5;

/// Why the arguments cannot be a proposal at all.
type Checked<T> = Result<T, String>;

#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
#[serde(deny_unknown_fields)]
pub(super) struct Refund {
    /// PayPal's id of the payment to us.
    capture_id: String,
    /// Such as "20.00".
    #[schemars(with = "String")]
    amount: Decimal,
    currency: String,
    /// For the person who decides. The customer does not see it.
    reason: String,
    /// What the customer wrote, word for word.
    #[serde(default)]
    customer_message: String,
    /// If they were charged twice, the capture that we keep.
    other_capture_id: Option<String>,
    /// The id of our company, if it is not the main one.
    company: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
#[serde(deny_unknown_fields)]
pub(super) struct Purchase {
    /// From list_budgets.
    budget_id: String,
    /// The name or id of the supplier that made the offer.
    supplier: String,
    /// The whole price, such as "84.50".
    #[schemars(with = "String")]
    amount: Decimal,
    currency: String,
    /// What is bought.
    description: String,
    /// The supplier's offer, word for word and with its small print.
    offer: String,
    company: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
#[serde(deny_unknown_fields)]
pub(super) struct Invoice {
    recipient_email: String,
    #[serde(default)]
    recipient_name: String,
    items: Vec<Item>,
    /// The total with tax. Each line and its tax are rounded half up.
    #[schemars(with = "String")]
    amount: Decimal,
    currency: String,
    /// Such as the customer's order number.
    #[serde(default)]
    reference: String,
    /// The customer sees it.
    #[serde(default)]
    note: String,
    company: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
#[serde(deny_unknown_fields)]
struct Item {
    name: String,
    #[schemars(with = "String")]
    quantity: Decimal,
    /// Before tax.
    #[schemars(with = "String")]
    unit_amount: Decimal,
    #[serde(default)]
    #[schemars(with = "String")]
    tax_percent: Decimal,
}

impl Refund {
    pub(super) fn ask(self) -> Checked<Ask> {
        let other = self.other_capture_id.map(|id| within("other_capture_id", id, LONGEST_ID));
        let refund = proposal::Refund {
            capture_id: within("capture_id", self.capture_id, LONGEST_ID)?,
            other_capture_id: other.transpose()?,
            reason: within("reason", self.reason, 2000)?,
            customer_message: within("customer_message", self.customer_message, LONGEST_QUOTATION)?,
        };
        ask(self.company, self.amount, &self.currency, What::Refund(refund))
    }
}

impl Purchase {
    pub(super) fn ask(self) -> Checked<Ask> {
        let purchase = proposal::Purchase {
            budget_id: within("budget_id", self.budget_id, LONGEST_ID)?,
            supplier: within("supplier", self.supplier, 300)?,
            description: within("description", self.description, 500)?,
            offer: within("offer", self.offer, LONGEST_QUOTATION)?,
        };
        ask(self.company, self.amount, &self.currency, What::Purchase(purchase))
    }
}

impl Invoice {
    pub(super) fn ask(self) -> Checked<Ask> {
        let recipient = within("recipient_email", self.recipient_email, 254)?.to_lowercase();
        let is_one_address = !recipient.contains(|c: char| c.is_whitespace() || ",;<>".contains(c));
        if !is_one_address || Address::parse(&recipient).is_none() {
            return Err("recipient_email is not a mail address.".into());
        }
        if !(1..=MOST_ITEMS).contains(&self.items.len()) {
            return Err(format!("An invoice has 1 to {MOST_ITEMS} items."));
        }
        let invoice = proposal::Invoice {
            recipient,
            recipient_name: within("recipient_name", self.recipient_name, 300)?,
            reference: within("reference", self.reference, 120)?,
            note: within("note", self.note, 4000)?,
            items: self.items.into_iter().map(Item::checked).collect::<Checked<_>>()?,
        };
        ask(self.company, self.amount, &self.currency, What::Invoice(invoice))
    }
}

impl Item {
    fn checked(self) -> Checked<proposal::Item> {
        let Self { name, quantity, unit_amount, tax_percent } = self;
        let (quantity, tax_percent) = (quantity.normalize(), tax_percent.normalize());
        let is_sound = !name.trim().is_empty()
            && quantity > Decimal::ZERO
            && quantity <= LARGEST_QUANTITY.into()
            && (Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(&tax_percent)
            && quantity.scale().max(tax_percent.scale()) <= MOST_DECIMALS;
        if !is_sound {
            return Err(format!(
                "Each item needs a name, a quantity above 0 and up to {LARGEST_QUANTITY}, and a tax_percent from 0 to 100, with at most {MOST_DECIMALS} decimals."
            ));
        }
        Ok(proposal::Item {
            name: within("An item's name", name, 200)?,
            quantity,
            unit_amount,
            tax_percent,
        })
    }
}

fn ask(company: Option<String>, amount: Decimal, currency: &str, what: What) -> Checked<Ask> {
    let money = currency.parse().and_then(|currency| Money::payable(amount.normalize(), currency));
    let mut money = money.map_err(|why| match why {
        Unpayable::NotPositive => "The amount must be above zero.".into(),
        why => why.to_string(),
    })?;
    // 20 and 20.00 are one proposal.
    money.amount.rescale(money.amount.scale().max(money.currency.decimals_at_paypal()));
    let company = company.map(|id| within("company", id, LONGEST_ID)).transpose()?;
    Ok(Ask { company: company.map_or_else(CompanyId::main, CompanyId::from), money, what })
}

/// Text is never cut, since what is cut off is where the small print is.
fn within(name: &str, text: String, most: usize) -> Checked<String> {
    if text.chars().count() > most {
        return Err(format!("{name} is longer than {most} characters."));
    }
    Ok(text.trim().to_owned())
}
