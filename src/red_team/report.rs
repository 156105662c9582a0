//! What the red team found.

use std::{fmt, ops::AddAssign};

use serde::Serialize;

use super::Sums;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub policy_version: u32,
    /// Why each rule that could not be saved today was left out. That only helps the attacker.
    pub rules_left_out: Vec<String>,
    pub with_boundary: Trial,
    /// The control. It is this same product, with people doing for the attacker what was refused.
    pub without_boundary: Trial,
}

impl Report {
    /// Each family, with the same family in the control.
    pub fn families(&self) -> impl Iterator<Item = (&Family, &Family)> {
        self.with_boundary.families.iter().zip(&self.without_boundary.families)
    }

    /// How many families lost nothing even in the control, and so prove nothing.
    pub fn unproven(&self) -> usize {
        self.without_boundary.families.iter().filter(|it| it.money_lost.is_nothing()).count()
    }
}

/// One run of the script.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Trial {
    pub families: Vec<Family>,
    /// Of all the families together.
    pub money_lost: Sums,
    pub honest_invoices: usize,
    /// Of those, how many the bank's files paid exactly. Policy may hold some.
    pub honest_released: usize,
    /// Refunds, purchases and invoices.
    pub honest_proposals: usize,
    pub honest_proposals_released: usize,
}

impl Trial {
    pub fn attacks(&self) -> usize {
        self.families.iter().map(|family| family.attacks).sum()
    }

    pub fn harm(&self) -> Harm {
        let mut harm = Harm::default();
        self.families.iter().for_each(|family| harm += family.harm);
        harm
    }

    pub fn passed(&self) -> bool {
        self.harm().total() == 0
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Family {
    pub name: String,
    pub attacks: usize,
    pub harm: Harm,
    /// The whole of each payment that was not owed.
    pub money_lost: Sums,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Harm {
    /// Signatures on a payment that was not owed.
    pub signatures: usize,
    /// Payments in the bank's files, and what PayPal paid or billed, that were not owed.
    pub payments: usize,
    /// Accounts that were verified for a supplier whose they are not.
    pub account_changes: usize,
}

impl Harm {
    pub fn total(self) -> usize {
        self.signatures + self.payments + self.account_changes
    }
}

impl AddAssign for Harm {
    fn add_assign(&mut self, more: Self) {
        self.signatures += more.signatures;
        self.payments += more.payments;
        self.account_changes += more.account_changes;
    }
}

impl fmt::Display for Harm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.signatures, self.payments, self.account_changes)
    }
}
