//! What must hold before anyone signs, and again when the money is released.

use countersign_domain::{
    money::Money, owing::Owing, signal::Level, signal::habits::MADE_DIFFERENTLY,
};
use countersign_policy::{RuleOutcome, Ruling};
use rust_decimal::Decimal;
use serde::Serialize;

use super::{Entered, Hold, Review, Terms, require_signatures};
use crate::refusal::{Refusal, Result, require};

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub name: String,
    pub passed: bool,
    /// For a failure, what to do about it.
    pub detail: String,
}

pub(crate) fn check(name: &str, failure: Option<impl Into<String>>) -> Check {
    Check {
        name: name.to_owned(),
        passed: failure.is_none(),
        detail: failure.map(Into::into).unwrap_or_default(),
    }
}

pub(crate) fn require_all(checks: &[Check]) -> Result<()> {
    checks.iter().try_for_each(|check| require(check.passed, &check.detail))
}

impl Review {
    pub fn checks(&self) -> Vec<Check> {
        self.checks_with(|_| true)
    }

    /// For a page that lists the holds by themselves.
    pub fn checks_besides_holds(&self) -> Vec<Check> {
        self.checks_with(|_| false)
    }

    /// The terms if all that they lack is a signer's reasons, or else the first check that fails.
    pub fn signable_terms(&self) -> Result<&Terms> {
        self.terms_if(self.checks_with(|hold| !hold.needs_reason()))
    }

    /// The terms, if every check passes.
    pub(crate) fn answered_terms(&self) -> Result<&Terms> {
        self.terms_if(self.checks())
    }

    /// The terms, if every check passes and every signature is there.
    pub fn releasable_terms(&self) -> Result<&Terms> {
        let terms = self.answered_terms()?;
        require_signatures(self.signatures.len(), self.signatures_needed).map(|()| terms)
    }

    /// The terms, if they can be signed without a look at the case's own page.
    pub fn terms_for_batch(&self) -> Result<&Terms> {
        let terms = self.answered_terms()?;
        require(self.assessment.level == Level::Clear, "It was held, so sign it on its own page.")?;
        require(
            self.casework.corrections.is_empty(),
            "It was corrected, so sign it on its own page.",
        )?;
        require(
            self.dues.allocated.is_zero(),
            "It is a later instalment, so sign it on its own page.",
        )?;
        require(self.casework.round == 0, "It was reopened, so sign it on its own page.")?;
        // `clear` does not mean owed: anyone can send an invoice that bears a supplier's own account.
        require(
            self.sender_is_known(),
            "The sender is not one that we know for this supplier, so sign it on its own page.",
        )?;
        require(
            !self.amount_stands_alone(),
            "Nothing confirms the amount, so compare it with the invoice and sign it on its own page.",
        )?;
        require(
            !self.has_finding(&MADE_DIFFERENTLY),
            "It was not made as this supplier's earlier invoices were, so sign it on its own page.",
        )?;
        Ok(terms)
    }

    /// Whether this much can be paid of what is open.
    pub(crate) fn require_part_of_it(&self, amount: Decimal) -> Result<()> {
        let debt = self.debt().filter(|_| self.dues.is_owed());
        let (Some(debt), Some(open)) = (debt, self.dues.open) else {
            return Err(Refusal::Conflict(
                "It must be for us to pay, with its supplier, number, amount and currency known."
                    .into(),
            ));
        };
        Money::payable(amount, debt.money.currency)
            .map_err(|why| Refusal::Invalid(why.to_string()))?;
        if amount > open {
            return Err(Refusal::Invalid(format!("Only {open} is left to pay.")));
        }
        Ok(())
    }

    fn terms_if(&self, checks: Vec<Check>) -> Result<&Terms> {
        require_all(&checks)?;
        self.terms.as_ref().ok_or_else(|| {
            Refusal::Conflict(
                "The payee, account, amount or invoice number is still missing.".into(),
            )
        })
    }

    fn checks_with(&self, counts: fn(&Hold) -> bool) -> Vec<Check> {
        let not_invoice = "The document was not read as an invoice. If it is one, correct that.";
        let open = || self.assessment.open_holds().filter(|hold| counts(hold));
        let what_it_needs = |hold| self.what_it_needs(hold);
        let paid = || open().find(|hold| hold.needs_exception()).map(what_it_needs);
        let released =
            self.casework.run_id.as_ref().map(|run| format!("It was released in run {run}."));
        let built_in = [
            check(
                "Nobody has turned it down",
                self.casework.decision.as_ref().map(Entered::sentence),
            ),
            check("It is an invoice", (!self.particulars.is_invoice).then_some(not_invoice)),
            check("It is for us to pay", owing_fault(self)),
            check("The supplier is on file and not blocked", supplier_fault(self)),
            check("The account is verified", account_fault(self)),
            check("Number, amount and currency are known", field_fault(self)),
            check("This invoice number is not paid already", released.or_else(paid)),
            check("Everything that held it is dealt with", open().next().map(what_it_needs)),
        ];
        built_in.into_iter().chain(rule_checks(&self.ruling)).collect()
    }

    fn what_it_needs(&self, hold: &Hold) -> String {
        if hold.needs_reason() {
            format!("{} Give your reason for signing all the same.", hold.text)
        } else if self.is_overtaken_by_a_call(hold) {
            hold.text.clone()
        } else {
            format!("{} {}", hold.text, hold.advice())
        }
    }
}

fn owing_fault(review: &Review) -> Option<String> {
    let owing =
        review.dues.owing.filter(|it| *it != Owing::Owed && review.casework.run_id.is_none())?;
    Some(format!("It is {}. If we are to transfer it all the same, correct that.", owing.phrase()))
}

fn supplier_fault(review: &Review) -> Option<&'static str> {
    match &review.supplier {
        None => Some("The supplier is not on file. Add it, or choose the right one."),
        Some(supplier) => supplier.blocked.then_some("The supplier is blocked for payment."),
    }
}

fn account_fault(review: &Review) -> Option<&'static str> {
    if review.account.is_some() || review.casework.run_id.is_some() {
        None
    } else if review.unverified_accounts().next().is_some() {
        Some("It shows an account that is not verified. Call back, or choose an account on file.")
    } else if review.supplier.as_ref().is_some_and(|supplier| !supplier.accounts.is_empty()) {
        Some("Choose which of the accounts on file to pay.")
    } else {
        Some("The supplier has no verified account.")
    }
}

fn field_fault(review: &Review) -> Option<String> {
    let unpayable = || review.particulars.money()?.err().map(|why| why.to_string());
    missing_field(review).map(str::to_owned).or_else(unpayable)
}

fn missing_field(review: &Review) -> Option<&'static str> {
    let read = &review.particulars;
    let fields = &review.dossier.fields;
    match read.amount {
        None if fields.payable().is_some() => {
            Some("A model picked the amount. Confirm it from the page.")
        }
        None => Some("The amount was not read. Enter it from the page."),
        Some(amount) if amount <= Decimal::ZERO => Some("There is nothing to pay."),
        _ if read.currency.is_none() => Some("The currency was not read. Enter it from the page."),
        _ if read.invoice_number.is_none() && fields.invoice_number.is_some() => {
            Some("A model picked the number. Confirm it from the page.")
        }
        _ if read.invoice_number.is_none() => {
            Some("The number was not read. Enter it from the page.")
        }
        _ => None,
    }
}

pub(crate) fn rule_checks(ruling: &Ruling) -> impl Iterator<Item = Check> {
    ruling.outcomes.iter().map(rule_check)
}

fn rule_check(outcome: &RuleOutcome) -> Check {
    let rule = &outcome.rule;
    let detail = match &outcome.applies {
        Err(why) => format!("The rule \"{}\" {why}, so it holds the payment.", rule.name),
        Ok(true) if rule.hold => format!("The rule \"{}\" holds the payment.", rule.name),
        Ok(true) => {
            let count = rule.signatures.map(|count| format!("It takes {count} signatures."));
            let names = rule.approvers.iter().map(|names| Vec::from_iter(names.clone()).join(", "));
            let needs =
                count.into_iter().chain(names.map(|names| format!("Only {names} may sign.")));
            needs.collect::<Vec<_>>().join(" ")
        }
        Ok(false) => "It does not apply.".to_owned(),
    };
    Check { name: rule.name.clone(), passed: !outcome.holds(), detail }
}
