//! A case as it stands now. The page, the signature and the release all go by this one reading,
//! so what a person sees is what is checked.

use countersign_agents::{
    account::Account,
    accounts::signals::DIRECT_DEBIT,
    domain_sentinel::signals::KNOWN_SENDER,
    evidence::Record,
    signal::{Level, Weight},
    supplier::Supplier,
};

use super::{Casework, Check, Particulars, Payment, Signature, Terms, checks};
use crate::{
    config::Config,
    dossier::{Dossier, Evidence},
    people::User,
    policy::{Policy, Ruling},
    refusal::{Refusal, Result, require},
    store::{Reader, cases::Listed, records::Listing},
    suppliers::{Change, VerifiedAccount},
};

pub struct Review {
    pub dossier: Dossier,
    pub casework: Casework,
    pub particulars: Particulars,
    /// The record as it is now, which may be later than the one that the dossier cites.
    pub supplier: Option<Supplier>,
    /// The account that would be paid.
    pub account: Option<VerifiedAccount>,
    /// The supplier's changes that concern this case, newest first.
    pub changes: Vec<Change>,
    /// `None` until payee, account, amount, currency and number are all known.
    pub terms: Option<Terms>,
    /// The payment of this invoice, by this case or by another.
    pub payment: Option<Payment>,
    pub ruling: Ruling,
    /// Those that are genuine, are over these terms, and are by people who may still sign.
    pub signatures: Vec<Signature>,
    pub signatures_needed: usize,
}

impl Review {
    pub async fn of(reader: &mut Reader, config: &Config, case_id: &str) -> Result<Self> {
        let dossier = reader.dossier(case_id).await?.ok_or(Refusal::NotFound("case"))?;
        let untouched = || Casework { case_id: case_id.to_owned(), ..Casework::default() };
        let casework = reader.get(case_id).await?.unwrap_or_else(untouched);
        let mut review = Self {
            particulars: casework.particulars(&dossier),
            dossier,
            casework,
            supplier: None,
            account: None,
            changes: Vec::new(),
            terms: None,
            payment: None,
            ruling: Ruling::default(),
            signatures: Vec::new(),
            signatures_needed: 1,
        };
        review.read_supplier(reader).await?;
        review.read_terms(reader).await?;
        let two_for_high = review.dossier.level == Level::High && !config.people.single_approver;
        review.signatures_needed = review.ruling.signatures().max(if two_for_high { 2 } else { 1 });
        Ok(review)
    }

    async fn read_supplier(&mut self, reader: &mut Reader) -> Result<()> {
        let Some(id) = &self.particulars.supplier_id else { return Ok(()) };
        let Some((supplier, verified)) = VerifiedAccount::all_of(reader, id).await? else {
            return Ok(());
        };
        let find = |wanted: &Account| verified.iter().find(|it| it.account().same_as(wanted));
        // Where the case points elsewhere, paying the old account may not clear the debt.
        let diverted = self.dossier.claims.iter().any(|claim| claim.weight == Weight::Destination);
        let account = match (&self.particulars.chosen_account, &verified[..]) {
            (Some(chosen), _) => find(chosen),
            (None, _) if self.is_direct_debit() => None,
            (None, [only]) if self.shown_accounts().next().is_none() && !diverted => Some(only),
            (None, _) if self.shown_accounts().all(|shown| supplier.holds(shown)) => {
                self.shown_accounts().find_map(find)
            }
            (None, _) => None,
        };
        self.account = account.cloned();

        let mut changes: Vec<Change> = reader.list(Listing::about(id)).await?;
        changes.retain(|change| {
            change.case_id.as_ref() == Some(&self.dossier.id)
                || change.new_accounts().any(|new| self.shown_accounts().any(|it| it.same_as(new)))
        });
        (self.changes, self.supplier) = (changes, Some(supplier));
        Ok(())
    }

    async fn read_terms(&mut self, reader: &mut Reader) -> Result<()> {
        // What was released stands, whatever has happened to the supplier or the policy since.
        if let (Some(_), Some(signed)) = (&self.casework.run_id, self.casework.signatures.first()) {
            self.payment = reader.get(&signed.terms.payable()).await?;
            self.terms = Some(signed.terms.clone());
            self.signatures = self.casework.signatures.clone();
            return Ok(());
        }
        let policy = Policy::in_force(reader).await?;
        let Some(terms) = self.terms_under(&policy) else { return Ok(()) };
        self.payment = reader.get(&terms.payable()).await?;
        if !policy.rules.is_empty() {
            self.ruling =
                Ruling::of(&policy.rules, &checks::facts(reader, &self.dossier, &terms).await?);
        }
        let key = reader.keys()?.public();
        for signature in &self.casework.signatures {
            let signer: Option<User> = reader.get(&signature.signer).await?;
            let may_sign = |user: User| user.stands_by_signature_of(signature.at);
            if signature.terms == terms
                && signature.is_genuine(&key)
                && signer.is_some_and(may_sign)
                && self.ruling.admits(&signature.signer)
            {
                self.signatures.push(signature.clone());
            }
        }
        self.terms = Some(terms);
        Ok(())
    }

    fn terms_under(&self, policy: &Policy) -> Option<Terms> {
        let (supplier, read) = (self.supplier.as_ref()?, self.particulars.clone());
        Some(Terms {
            case_id: self.dossier.id.clone(),
            dossier_digest: self.dossier.digest().to_owned(),
            supplier_id: supplier.id.clone(),
            payee: supplier.name.clone(),
            account: self.account.as_ref()?.account().clone(),
            amount: read.amount?,
            currency: read.currency?,
            invoice_number: read.invoice_number?,
            payment_reference: read.payment_reference,
            policy_version: policy.version,
        })
    }

    /// What must hold before anyone signs, and again when the money is released.
    pub fn checks(&self) -> Vec<Check> {
        checks::of(self)
    }

    /// The terms, or the first check that fails.
    pub fn signable_terms(&self) -> Result<&Terms> {
        if let Some(failed) = self.checks().into_iter().find(|check| !check.passed) {
            return Err(Refusal::Conflict(failed.detail));
        }
        self.terms
            .as_ref()
            .ok_or_else(|| Refusal::Conflict("The payment's terms are incomplete.".into()))
    }

    pub(crate) fn is_fully_signed(&self) -> bool {
        self.signatures.len() >= self.signatures_needed
    }

    /// The terms, if every check passes and every signature is there.
    pub(crate) fn releasable_terms(&self) -> Result<&Terms> {
        let terms = self.signable_terms()?;
        let (has, needs) = (self.signatures.len(), self.signatures_needed);
        let why = format!("It has {has} of the {needs} signatures that it needs.");
        require(self.is_fully_signed(), why).map(|()| terms)
    }

    pub(crate) fn verified_account(&self) -> Result<&VerifiedAccount> {
        self.account
            .as_ref()
            .ok_or_else(|| Refusal::Conflict("No verified account is chosen.".into()))
    }

    pub(crate) fn require_unreleased(&self) -> Result<()> {
        require(self.casework.run_id.is_none(), "This case has been released.")
    }

    /// `clear` does not mean owed: anyone can send an invoice that bears a supplier's own account.
    pub fn suits_batch(&self) -> bool {
        self.dossier.level == Level::Clear
            && self.sender_is_known()
            && self.signable_terms().is_ok()
    }

    /// The supplier takes the money itself, so a transfer would pay twice.
    pub(super) fn is_direct_debit(&self) -> bool {
        self.dossier.claims.iter().any(|claim| claim.signal == DIRECT_DEBIT.name)
    }

    fn sender_is_known(&self) -> bool {
        let confirmed = self.supplier.iter().flat_map(|supplier| &supplier.confirmed_senders);
        self.dossier.claims.iter().any(|claim| claim.signal == KNOWN_SENDER.name)
            || confirmed.into_iter().any(|sender| self.dossier.sender.as_ref() == Some(sender))
    }

    pub fn sender_to_confirm(&self) -> Option<&str> {
        let may =
            self.supplier.is_some() && self.dossier.level < Level::High && !self.sender_is_known();
        self.dossier.sender.as_deref().filter(|_| may)
    }

    pub fn unverified_accounts(&self) -> impl Iterator<Item = &Account> {
        self.shown_accounts()
            .filter(|shown| !self.supplier.as_ref().is_some_and(|it| it.holds(shown)))
    }

    /// The numbers that are on file now and were when the message arrived. If the supplier has
    /// verified a new one since, and dropped the old, that is the one to call.
    pub fn phones_before_request(&self) -> Vec<String> {
        let Some(supplier) = &self.supplier else { return Vec::new() };
        let then = self.dossier.evidence.values().find_map(|evidence| match evidence {
            Evidence::Record(Record::Supplier { supplier: then }) if then.id == supplier.id => {
                Some(then)
            }
            _ => None,
        });
        let was_on_file = |phone: &&String| then.is_some_and(|then| then.phones.contains(phone));
        let kept: Vec<_> = supplier.phones.iter().filter(was_on_file).cloned().collect();
        if kept.is_empty() { supplier.phones.clone() } else { kept }
    }

    fn shown_accounts(&self) -> impl Iterator<Item = &Account> {
        self.dossier.fields.accounts.iter().map(|account| &account.value)
    }

    pub(crate) fn listing(&self) -> Listed {
        let on_file = self.supplier.as_ref().map(|supplier| supplier.name.as_str());
        Listed {
            supplier_id: self.particulars.supplier_id.clone(),
            supplier_name: on_file.or(self.dossier.supplier_name()).map(str::to_owned),
            invoice_number: self.particulars.invoice_number.clone(),
            currency: self.particulars.currency.clone(),
            amount: self.particulars.amount,
            ..Listed::of(&self.dossier)
        }
    }
}
