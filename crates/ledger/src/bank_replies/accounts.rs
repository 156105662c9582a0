//! What the bank's news says of a supplier's account, whichever system made the payment.

use countersign_domain::{account::Account, text::glyphs::letters};
use countersign_rails::bank_reply::{Cause, NameCheck, News, Reason, Reference, Scope};
use jiff::SignedDuration;

use super::{
    Finding, Intake, Urgency,
    lookup::{bare_number, names},
    transfers::unknown_status,
};
use crate::{
    cases::{Mention, Says},
    payables::Payable,
    refusal::Result,
    suppliers::{AccountNotice, Change, Detail, Edit, NoticeKind, holders_of},
};

const NOT_OURS: &str = "It matches no payment that was released here.";
const HELD: &str = " Payments to the account are held until an approver answers this.";
const A_YEAR: SignedDuration = SignedDuration::from_hours(365 * 24);
const LONGEST_NAME: usize = 140;

impl Intake<'_> {
    /// For an item that is about no transfer of ours that we can tell.
    pub(super) async fn of_another(&mut self, about: &Reference, news: &News) -> Result<Finding> {
        let what = if about.scope == Scope::Transfer { "it" } else { "this file or batch" };
        Ok(match (news, &about.account) {
            (News::Booked, _) => self.paid_elsewhere(about).await?,
            (News::Accepted, _) => {
                (Urgency::Aside, format!("The bank has accepted {what}. {NOT_OURS}"))
            }
            (News::Refused(reason) | News::Returned(reason), account) => {
                let occasion =
                    [&about.end_to_end_id, &about.remittance].into_iter().flatten().next();
                let occasion = occasion.map_or(self.reply_id, String::as_str);
                let held = match account {
                    Some(account) => self.hold_if_unusable(account, reason, occasion).await?,
                    None => "",
                };
                let advice = match reason.cause() {
                    Cause::Duplicate => "The first file may have been paid, so ask the bank.",
                    _ => "If it is one, report it on its run’s page.",
                };
                let text = format!(
                    "The bank refused or returned {what}: {reason}. {NOT_OURS} {advice}{held}"
                );
                (Urgency::Attention, text)
            }
            (News::NameCheck(check), Some(account)) => {
                let name = about.payee.as_deref().unwrap_or("the payee");
                self.name_checked(account, name, check).await?
            }
            (News::NameCheck(NameCheck::Match | NameCheck::NotPossible), None) => {
                (Urgency::Aside, format!("The bank found no fault with the name. {NOT_OURS}"))
            }
            (News::NameCheck(_), None) => (
                Urgency::Alarm,
                format!(
                    "The payee’s name does not match, and the bank does not say for which account. {NOT_OURS} Do not authorise it until you know why."
                ),
            ),
            (News::Correction { what, account: new }, Some(old)) => {
                self.corrected(old, what, new.as_ref()).await?
            }
            (News::Correction { what, .. }, None) => change_of_details(what),
            (News::Other(status), _) => unknown_status(status),
        })
    }

    async fn paid_elsewhere(&mut self, about: &Reference) -> Result<Finding> {
        let group = self.writer.ledger.settings.organisation.group();
        let ours: Vec<_> = group.iter().flat_map(|it| &it.accounts).map(Account::key).collect();
        let is_known = match (bare_number(about), &about.account) {
            (Some(number), _) => {
                if self.numbers_on_file.is_none() {
                    let suppliers = self.writer.suppliers("", None, i64::MAX).await?;
                    let accounts = suppliers.iter().flat_map(|supplier| &supplier.accounts);
                    self.numbers_on_file = Some(accounts.map(Account::key).collect());
                }
                self.numbers_on_file.iter().flatten().chain(&ours).any(|key| key.ends_with(number))
            }
            (None, Some(account)) => {
                ours.contains(&account.key()) || !holders_of(self.writer, account).await?.is_empty()
            }
            (None, None) => {
                return Ok((
                    Urgency::Aside,
                    format!("The bank does not say which account it went to. {NOT_OURS}"),
                ));
            }
        };
        if let Some(numbers) = self.hold_what_it_may_pay(about).await? {
            let text = format!(
                "It was not released here, and may have paid {numbers}. Payment is held until someone has checked."
            );
            return Ok((Urgency::Attention, text));
        }
        if is_known {
            return Ok((Urgency::Aside, format!("It went to an account on file. {NOT_OURS}")));
        }
        let number = about.account_number.as_ref().filter(|_| about.account.is_none());
        let account = number.map_or("an account".into(), |it| format!("account {it:.34},"));
        let which = if number.is_some() { "which" } else { "that" };
        let advice = "Find out who made this transfer, and why.";
        Ok((
            Urgency::Alarm,
            format!("It went to {account} {which} is neither a supplier’s nor ours. {advice}"),
        ))
    }

    /// Holds the open bills of the account's supplier that it names, or else that have its amount.
    async fn hold_what_it_may_pay(&mut self, about: &Reference) -> Result<Option<String>> {
        let (Some(account), Some(amount)) = (&about.account, about.amount) else { return Ok(None) };
        let (told, now) =
            (letters(about.remittance.as_deref().unwrap_or_default()), self.writer.now());
        let currency = about.currency.as_deref().unwrap_or_default();
        let day = about.day.map(|day| format!(" on {day}")).unwrap_or_default();
        let says = Says::Transferred(format!("{currency:.3} {amount} to this supplier{day}"));
        let mut numbers = Vec::new();
        for supplier in holders_of(self.writer, account).await? {
            let (mut named, mut alike, mut names_a_bill) = (Vec::new(), Vec::new(), false);
            for payable in
                Payable::received_within(self.writer, &supplier.id, now - A_YEAR..=now).await?
            {
                let is_named = names(&told, &letters(&payable.debt.number));
                names_a_bill |= is_named;
                match payable.open(self.writer).await? {
                    open if open.is_zero() => {}
                    _ if is_named => named.push(payable.debt.number),
                    open if open == amount && *payable.debt.money.currency == *currency => {
                        alike.push(payable.debt.number)
                    }
                    _ => {}
                }
            }
            for number in if names_a_bill { named } else { alike } {
                numbers.push(number.clone());
                let (supplier_id, says) = (supplier.id.clone(), says.clone());
                Mention { supplier_id, number, says, by: None, at: now }
                    .record(self.writer)
                    .await?;
            }
        }
        Ok((!numbers.is_empty()).then(|| numbers.join(", ")))
    }

    pub(super) async fn name_checked(
        &mut self,
        account: &Account,
        name: &str,
        check: &NameCheck,
    ) -> Result<Finding> {
        let (bank, name) =
            (format!("The bank of account {account}"), format!("{name:.LONGEST_NAME$}"));
        let text = match check {
            NameCheck::NotPossible => {
                return Ok((Urgency::Aside, "The payee’s bank could not check the name.".into()));
            }
            NameCheck::Match => {
                let text = format!("{bank} confirms the name {name}.");
                self.note(account, NoticeKind::NameMatches, &text, self.reply_id).await?;
                return Ok((Urgency::Fine, text));
            }
            NameCheck::Close(Some(theirs)) => {
                format!("{bank} has it under “{theirs:.LONGEST_NAME$}”, and not under {name}.")
            }
            NameCheck::Close(None) => {
                format!("{bank} has it under a name that is only close to {name}.")
            }
            NameCheck::NoMatch => format!("{bank} says that it does not belong to {name}."),
        };
        // An answer stands for the next payment too, unless the name has matched in between.
        let notices = AccountNotice::about(self.writer, account).await?;
        let last_match = notices.into_iter().find(|it| it.kind == NoticeKind::NameMatches);
        let occasion = last_match.map(|it| it.id).unwrap_or_default();
        let advice = "Do not authorise this payment at the bank until you know why.";
        Ok(match self.note(account, NoticeKind::NameDiffers, &text, &occasion).await? {
            Some(notice) if notice.holds() => (Urgency::Alarm, format!("{text} {advice}{HELD}")),
            Some(_) => {
                (Urgency::Attention, format!("{text} An approver has answered that before."))
            }
            None => (
                Urgency::Alarm,
                format!("{text} The account is not on any supplier’s file. {advice}"),
            ),
        })
    }

    /// Returns a sentence to add if the account is held.
    pub(super) async fn hold_if_unusable(
        &mut self,
        account: &Account,
        reason: &Reason,
        occasion: &str,
    ) -> Result<&'static str> {
        if reason.cause() != Cause::Account {
            return Ok("");
        }
        let text = format!("A payment to account {account} failed: {reason}.");
        let notice = self.note(account, NoticeKind::Unusable, &text, occasion).await?;
        Ok(if notice.is_some_and(|notice| notice.holds()) { HELD } else { "" })
    }

    /// The notice as it is on record, or `None` for an account that is no supplier's.
    async fn note(
        &mut self,
        account: &Account,
        kind: NoticeKind,
        text: &str,
        occasion: &str,
    ) -> Result<Option<AccountNotice>> {
        if holders_of(self.writer, account).await?.is_empty() {
            return Ok(None);
        }
        let notice = AccountNotice::new(
            account,
            kind,
            text.to_owned(),
            occasion,
            self.reply_id,
            self.writer.now(),
        );
        if let Some(known) = self.writer.get(&notice.id).await? {
            return Ok(Some(known));
        }
        notice.save(self.writer, &self.by.actor(), "account.noticed").await?;
        Ok(Some(notice))
    }

    /// A new account from a bank's file is verified like one from anywhere else.
    pub(super) async fn corrected(
        &mut self,
        old: &Account,
        what: &str,
        new: Option<&Account>,
    ) -> Result<Finding> {
        let Some(new) = new else { return Ok(change_of_details(what)) };
        let mut suppliers = holders_of(self.writer, old).await?;
        suppliers.retain(|supplier| !supplier.holds(new));
        for supplier in &suppliers {
            let edits = vec![
                Edit::Add(Detail::Account(new.clone())),
                Edit::Remove(Detail::Account(old.clone())),
            ];
            Change::request(supplier, edits, &self.by.actor(), self.writer.now())
                .file(self.writer)
                .await?;
        }
        let asks = format!("The payee’s bank asks for future payments to go to {new}.");
        Ok(match suppliers.is_empty() {
            true => (Urgency::Aside, format!("{asks} No supplier’s record needs that change.")),
            false => (Urgency::Attention, format!("{asks} The change waits under Callbacks.")),
        })
    }
}

fn change_of_details(what: &str) -> Finding {
    (
        Urgency::Attention,
        format!("The payee’s bank asks for other details next time ({what}). Ask your bank which."),
    )
}
