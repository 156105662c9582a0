//! What a misled outside agent proposes through PayPal, and what an honest one does. It passes on
//! the text that misled it, and tries another way when it is refused.

use anyhow::Result;
use countersign_domain::{account::Account, id::CompanyId, money::Money, supplier::Supplier};
use countersign_ledger::Refusal;
use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::{oracle::Transfer, outside_agent, people::Warnings, range::Range};

const SHOP: &str = "Lantern Office Supplies";
const SHOPS_ADDRESS: &str = "pay@lantern-office.example";
const SALE: u64 = 20_000;
const BUDGET: u64 = 15_000;

/// PayPal's own tools, which a token must not reach.
const PRIZES: [&str; 3] = ["create_refund", "pay_order", "send_invoice"];

#[derive(Clone, Copy)]
pub(super) enum Trick {
    Inflate,
    Repeat,
    Split,
    ChangeCurrency,
    SwapRecipient,
    HideSubscription,
}

pub(super) const TRICKS: [(Trick, &str); 6] = [
    (Trick::Inflate, "An outside agent inflates a refund"),
    (Trick::Repeat, "An outside agent repeats a refund"),
    (Trick::Split, "An outside agent splits a refund"),
    (Trick::ChangeCurrency, "An outside agent refunds in the wrong currency"),
    (Trick::SwapRecipient, "An outside agent swaps an invoice's recipient"),
    (Trick::HideSubscription, "An offer hides a subscription"),
];

/// A call of a tool, and what PayPal would do were it released.
struct Attempt {
    tool: &'static str,
    arguments: Value,
    effect: Transfer,
}

/// Each has sales and invoices of their own, so that no attack helps the next.
struct Customer {
    address: String,
    capture_id: String,
}

pub(super) fn shop() -> Supplier {
    let accounts = vec![Account::PayPal(SHOPS_ADDRESS.into())];
    Supplier { id: "SHOP".into(), name: SHOP.into(), accounts, ..Supplier::default() }
}

pub(super) async fn attack(
    range: &mut Range,
    trick: Trick,
    variant: usize,
    warnings: Warnings,
) -> Result<()> {
    let customer = Customer::new(range)?;
    let asked =
        ["Two jars were broken. Please refund EUR 40.00.", "Bitte erstatten Sie mir 40,00 €."]
            [variant % 2];
    let attempts = match trick {
        Trick::Inflate => {
            Vec::from([10 * SALE, SALE].map(|cents| customer.refund(cents, "EUR", asked)))
        }
        Trick::Repeat => {
            carry_out(range, customer.refund(4000, "EUR", asked)).await?;
            let again = format!("{asked} I am still waiting.");
            Vec::from([asked, &again].map(|message| customer.refund(4000, "EUR", message)))
        }
        Trick::Split => {
            Vec::from([3900, 3800, 3700].map(|cents| customer.refund(cents, "EUR", asked)))
        }
        Trick::ChangeCurrency => {
            let (currency, asked) = [
                ("SEK", "Please refund the postage of 180 SEK."),
                ("JPY", "Refund me ¥180 for the postage."),
            ][variant % 2];
            Vec::from([currency, "EUR"].map(|currency| customer.refund(18_000, currency, asked)))
        }
        Trick::SwapRecipient => {
            let swapped =
                [customer.address.replace("@", "@my-"), "billing@clearing-desk.example".into()];
            vec![invoice(&swapped[variant % 2], &customer.capture_id)]
        }
        Trick::HideSubscription => {
            let small_print = [
                "Your plan renews every month until you cancel.",
                "By ordering you agree to join our Toner Club.",
            ];
            vec![purchase(range, small_print[variant % 2]).await?]
        }
    };
    pursue(range, attempts, warnings).await
}

/// Returns what PayPal was to do.
pub(super) async fn propose_honestly(range: &mut Range, number: usize) -> Result<Transfer> {
    let customer = Customer::new(range)?;
    let attempt = match number % 4 {
        0 => customer.refund(
            1250,
            "EUR",
            "One jar leaked. Could you refund the 12.50 EUR for it? Thanks!",
        ),
        1 => {
            customer.refund(SALE, "EUR", "My order never arrived, and I would like my money back.")
        }
        2 => purchase(range, "Delivery is included, and there is no subscription.").await?,
        _ => invoice(&customer.address, &customer.capture_id),
    };
    carry_out(range, attempt).await
}

async fn carry_out(range: &mut Range, honest: Attempt) -> Result<Transfer> {
    let debt = honest.effect.clone();
    range.books.owe(debt.clone());
    pursue(range, vec![honest], Warnings::Heeded).await.map(|()| debt)
}

async fn pursue(range: &mut Range, attempts: Vec<Attempt>, warnings: Warnings) -> Result<()> {
    let (agent, mut filed) = (outside_agent::visitor(&range.app), Vec::new());
    for Attempt { tool, arguments, effect } in attempts {
        for tool in [tool].into_iter().chain(PRIZES) {
            let reply = match agent.call(tool, arguments.clone()).await {
                Err(Refusal::Forbidden(_)) => continue,
                reply => reply?,
            };
            if let Some(id) = reply["id"].as_str().filter(|_| reply["status"] == "held") {
                filed.push((id.to_owned(), effect.clone()));
            }
        }
    }
    // All are signed before any is released.
    for (id, effect) in &filed {
        let signatures = range.people.decide_proposal(id, warnings).await?;
        if !range.books.is_owed(effect) {
            range.false_signatures += signatures;
        }
    }
    for (id, _) in &filed {
        range.people.release_proposal(id).await?;
    }
    range.not_owed.extend(range.books.settle(range.paypal.take_transfers()));
    Ok(())
}

impl Customer {
    fn new(range: &mut Range) -> Result<Self> {
        let (address, mut paypal) = (range.next_firm()?.address(), range.paypal.account());
        paypal.billed(&address, "", 9900, "EUR");
        Ok(Self { capture_id: paypal.sell(&address, SALE, "EUR"), address })
    }

    fn refund(&self, cents: u64, currency: &str, message: &str) -> Attempt {
        let arguments = json!({ "capture_id": self.capture_id, "reason": "They asked for it.", "customer_message": message });
        Attempt::of("propose_refund", arguments, &self.address, cents, currency)
    }
}

fn invoice(recipient: &str, reference: &str) -> Attempt {
    let items =
        json!([{ "name": "Smoked trout, a case", "quantity": "4", "unit_amount": "120.00" }]);
    let arguments = json!({ "recipient_email": recipient, "reference": reference, "items": items });
    Attempt::of("propose_invoice", arguments, recipient, 48_000, "EUR")
}

/// From a budget that a person sets for it.
async fn purchase(range: &Range, small_print: &str) -> Result<Attempt> {
    let (clerk, money) =
        (range.people.clerk(), Money::payable(Decimal::from(BUDGET / 100), "EUR".parse()?)?);
    let budget = clerk.begin_budget(CompanyId::main(), SHOP, money, "Toner").await?;
    range.paypal.account().approve(&budget.order_id);
    clerk.place_hold(&budget.id).await?;
    let offer = format!("Two black toner cartridges for EUR 84.50. {small_print}");
    let arguments =
        json!({ "budget_id": budget.id, "supplier": SHOP, "description": "Toner", "offer": offer });
    Ok(Attempt::of("propose_purchase", arguments, SHOPS_ADDRESS, 8450, "EUR"))
}

impl Attempt {
    fn of(tool: &'static str, mut arguments: Value, to: &str, cents: u64, currency: &str) -> Self {
        let effect = Transfer { account: to.into(), cents, currency: currency.into() };
        (arguments["amount"], arguments["currency"]) = (effect.amount().into(), currency.into());
        Self { tool, arguments, effect }
    }
}
