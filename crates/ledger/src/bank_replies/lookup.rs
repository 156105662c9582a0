//! From a bank's reference to the transfers that it means.

use std::collections::{BTreeMap, BTreeSet};

use countersign_domain::{
    account::Account,
    id::RunId,
    number::{is_digits, unpadded},
    text::glyphs::letters,
};
use countersign_rails::{
    bank_reply::{Reference, Scope},
    payment_file,
};
use countersign_store::{Reader, clock::day_of};
use jiff::SignedDuration;
use rust_decimal::Decimal;

use crate::{
    payments::{Outgoing, Run, RunFile},
    refusal::Result,
    settings::Rail,
};

/// How far back a transfer is looked for when the bank gives no id of ours.
const RECENT: SignedDuration = SignedDuration::from_hours(120 * 24);

/// Reads each run once for a whole file.
#[derive(Default)]
pub(super) struct Lookup {
    runs: BTreeMap<RunId, Vec<Outgoing>>,
    recent: Option<Vec<Outgoing>>,
    /// The transfers that earlier items of the file are about.
    mentioned: BTreeSet<String>,
}

impl Lookup {
    /// `None` unless it is certain which are meant.
    pub(super) async fn transfers(
        &mut self,
        reader: &mut Reader,
        about: &Reference,
    ) -> Result<Option<Vec<Outgoing>>> {
        let found = match about.scope {
            Scope::Transfer => self.single(reader, about).await?.map(|transfer| vec![transfer]),
            Scope::Batch => self.block(reader, about).await?.and_then(|block| {
                let amounts = block.iter().map(|transfer| transfer.money.amount);
                match amounts.reduce(Decimal::saturating_add) == about.amount {
                    true => Some(block),
                    false => {
                        sole(block.iter().filter(|it| has_amount(it, about))).map(|it| vec![it])
                    }
                }
            }),
            Scope::Rest { count } => self.block(reader, about).await?.map(|mut rest| {
                rest.retain(|transfer| !self.mentioned.contains(&transfer.id));
                if count.is_none_or(|count| count == rest.len()) { rest } else { Vec::new() }
            }),
        };
        self.mentioned.extend(found.iter().flatten().map(|transfer| transfer.id.clone()));
        Ok(found)
    }

    /// Whether the bank names a file of ours.
    pub(super) async fn is_of_a_run(
        &mut self,
        reader: &mut Reader,
        about: &Reference,
    ) -> Result<bool> {
        Ok(self.block(reader, about).await?.is_some())
    }

    async fn single(&mut self, reader: &mut Reader, about: &Reference) -> Result<Option<Outgoing>> {
        if let Some(id) = &about.end_to_end_id
            && let Some(run_id) = run_of(id)
            && let Some(ours) =
                self.run(reader, &run_id).await?.iter().find(|it| it.id.eq_ignore_ascii_case(id))
        {
            return Ok(Some(ours.clone()));
        }
        if let Some(block) = self.block(reader, about).await? {
            return Ok(resembling(&block, about));
        }
        if self.recent.is_none() {
            let since = reader.now() - RECENT;
            self.recent = Some(Outgoing::since(reader, since).await?);
        }
        let found = resembling(self.recent.as_deref().unwrap_or_default(), about);
        // A pain.001 transfer keeps our id, so one with another id is somebody else's.
        if let Some(transfer) = found.as_ref().filter(|_| about.end_to_end_id.is_some())
            && Run::numbered(reader, &transfer.run_id).await?.rail == Rail::Pain001
        {
            return Ok(None);
        }
        Ok(found)
    }

    /// The transfers of the block that the bank names, or else of the file, if it is ours.
    async fn block(
        &mut self,
        reader: &mut Reader,
        about: &Reference,
    ) -> Result<Option<Vec<Outgoing>>> {
        let of_file = about.message_id.as_ref().map(|id| id.to_uppercase().into());
        for run_id in about.block_id.as_deref().and_then(run_of).into_iter().chain(of_file) {
            let mut transfers = self.run(reader, &run_id).await?.to_vec();
            transfers.retain(Outgoing::is_sent);
            let Some(file) = reader.get::<RunFile>(&run_id).await? else { continue };
            // Some banks give the file's id for the block's.
            if about.block_id.is_some() && about.block_id != about.message_id {
                let sent = payment_file::read(file.text.as_bytes(), &Default::default());
                let lines = sent.into_iter().flat_map(|sent| sent.lines);
                let lines = lines.filter(|line| line.block_id == about.block_id);
                let ids: BTreeSet<_> = lines.filter_map(|line| line.end_to_end_id).collect();
                transfers.retain(|transfer| ids.contains(&transfer.id));
            }
            return Ok(Some(transfers).filter(|transfers| !transfers.is_empty()));
        }
        Ok(None)
    }

    async fn run(&mut self, reader: &mut Reader, id: &RunId) -> Result<&[Outgoing]> {
        if !self.runs.contains_key(id) {
            self.runs.insert(id.clone(), Outgoing::of_run(reader, id).await?);
        }
        Ok(&self.runs[id])
    }
}

/// The id of a transfer or a block is its run's, a hyphen and a count.
fn run_of(id: &str) -> Option<RunId> {
    id.rsplit_once('-').map(|(run, _)| run.to_uppercase().into())
}

/// By account and amount. Where several have those, as rent does, the remittance must tell.
fn resembling(transfers: &[Outgoing], about: &Reference) -> Option<Outgoing> {
    let told = letters(about.remittance.as_deref().unwrap_or_default());
    let is_told = |transfer: &&Outgoing| {
        let mut numbers = transfer.invoice_numbers().into_iter().map(letters);
        numbers.any(|number| names(&told, &number))
    };
    let to_account = || transfers.iter().filter(|it| is_to(&it.account, about) == Some(true));
    let alike = || {
        let is_in_time = |it: &&Outgoing| about.day.is_none_or(|day| day >= day_of(it.released_at));
        to_account().filter(|it| about.amount.is_none() || has_amount(it, about)).filter(is_in_time)
    };
    match to_account().any(|it| is_told(&it)) {
        true => sole(alike().filter(is_told)),
        false => sole(alike()),
    }
}

/// Whether the number is in the text, and is not the start of a longer one.
pub(super) fn names(told: &str, number: &str) -> bool {
    let goes_on = |at: usize| told[at + number.len()..].starts_with(|c: char| c.is_ascii_digit());
    !number.is_empty() && told.match_indices(number).any(|(at, _)| !goes_on(at))
}

fn has_amount(transfer: &Outgoing, about: &Reference) -> bool {
    about.amount == Some(transfer.money.amount)
        && about.currency.as_deref() == Some(&*transfer.money.currency)
}

/// Whether the bank means this account. `None` if it names none.
pub(super) fn is_to(account: &Account, about: &Reference) -> Option<bool> {
    let is_same = about.account.as_ref().map(|given| given.same_as(account));
    let has_number = bare_number(about).map(|number| account.key().ends_with(number));
    is_same.into_iter().chain(has_number).reduce(|one, other| one || other)
}

/// An account number that comes with no bank code, or with a BIC where our file has a national code.
pub(super) fn bare_number(about: &Reference) -> Option<&str> {
    const FEWEST_DIGITS: usize = 5;
    let lacks_code = about.account.as_ref().is_none_or(|it| it.key().starts_with("swift:"));
    let number = about.account_number.as_deref().filter(|it| lacks_code && is_digits(it))?;
    Some(unpadded(number)).filter(|number| number.len() >= FEWEST_DIGITS)
}

fn sole<'a>(mut transfers: impl Iterator<Item = &'a Outgoing>) -> Option<Outgoing> {
    transfers.next().filter(|_| transfers.next().is_none()).cloned()
}
