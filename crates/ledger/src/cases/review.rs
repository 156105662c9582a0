//! A case as it stands now. The page, the signature and the release all go by this one view, so
//! what a person sees is what is checked.

use countersign_domain::{
    account::Account,
    dossier::{Dossier, Evidence},
    host::Address,
    id::CaseId,
    invoice::{PastInvoice, Settlement},
    money::Money,
    owing::Owing,
    record::Record,
    signal::{
        Level, Signal, Weight, domain_sentinel::KNOWN_SENDER, extractor::AMOUNT_UNCORROBORATED,
    },
    supplier::{Contacts, Supplier},
    watch::{Traces, Watch},
};
use countersign_policy::Ruling;
use countersign_store::{Reader, records::Listing};
use futures_util::future::BoxFuture;
use rust_decimal::Decimal;

use super::{
    Answer, Assessment, Casework, Credit, Dues, Entered, Letter, Particulars, Reading, Signature,
    Standing, Terms,
    assessment::{Grounds, assess, findings},
    records::{Records, is_covered},
    signatures_needed, usual_amount,
};
use crate::{
    ledger::Ledger,
    payables::{Allocation, Debt, Payable},
    people::User,
    policy::Policy,
    refusal::Result,
    suppliers::{AccountNotice, Change, ChangeState, VerifiedAccount},
};

pub struct Review {
    pub dossier: Dossier,
    pub(crate) reading: Reading,
    pub casework: Casework,
    pub particulars: Particulars,
    pub dues: Dues,
    /// The payable that the ledger holds under this case.
    pub(crate) stated: Option<Payable>,
    /// Its latest payment, if a person recorded that as made outside.
    pub paid_outside: Option<Allocation>,
    /// The record as it is now, which may be later than the one that the dossier cites.
    pub supplier: Option<Supplier>,
    /// The account that would be paid.
    pub account: Option<VerifiedAccount>,
    /// The supplier's changes that concern this case, newest first.
    pub changes: Vec<Change>,
    pub(crate) records: Records,
    /// The confirmed frauds that it shares a supplier, mailbox, account or domain with.
    pub watches: Vec<Watch>,
    pub assessment: Assessment,
    /// `None` unless it is owed, and until company, payee, account, amount, currency and number are all known.
    pub terms: Option<Terms>,
    pub ruling: Ruling,
    /// The policy was read, and has no rule that this case could bring to bear on another.
    pub(crate) is_policy_empty: bool,
    /// Those that are genuine, are over these terms, and are by people who may still sign.
    pub signatures: Vec<Signature>,
    pub signatures_needed: usize,
    /// The supplier's credits that its release would take, once it has a signature.
    pub credits: Vec<Credit>,
}

impl Review {
    /// For a case that has been admitted.
    pub(crate) fn of<'a>(
        reader: &'a mut Reader,
        ledger: &'a Ledger,
        case_id: &'a CaseId,
    ) -> BoxFuture<'a, Result<Self>> {
        Box::pin(async move {
            let admitted = Reading::with_dossier(reader, case_id).await?;
            Self::of_admitted(reader, ledger, None, admitted).await
        })
    }

    /// For a caller that holds what [`Reading::with_dossier`] would give, and perhaps the policy.
    pub(crate) fn of_admitted<'a>(
        reader: &'a mut Reader,
        ledger: &'a Ledger,
        policy: Option<&'a Policy>,
        admitted: (Dossier, Reading),
    ) -> BoxFuture<'a, Result<Self>> {
        Box::pin(async move {
            let mut review = Self::assessed(reader, ledger, admitted).await?;
            // What was released stands, whatever has happened to the supplier or the policy since.
            if let (Some(_), Some(signed)) =
                (&review.casework.run_id, review.casework.signatures.first())
            {
                review.terms = Some(signed.terms.clone());
                review.signatures = review.casework.signatures.clone();
            } else if let Some(policy) = policy {
                review.read_terms(reader, ledger, policy).await?;
            } else {
                let policy = Policy::in_force(reader).await?;
                review.read_terms(reader, ledger, &policy).await?;
            }
            review.signatures_needed =
                signatures_needed(&review.assessment, &review.ruling, ledger);
            Ok(review)
        })
    }

    pub(super) async fn assessed(
        reader: &mut Reader,
        ledger: &Ledger,
        (dossier, reading): (Dossier, Reading),
    ) -> Result<Self> {
        let case_id = &reading.case_id;
        let untouched = || Casework { case_id: case_id.clone(), ..Casework::default() };
        let casework = reader.get(case_id).await?.unwrap_or_else(untouched);
        let mut particulars = Particulars::of(&reading, &dossier, &casework);
        if is_covered(reader, &reading).await? {
            particulars.settlement.get_or_insert(Settlement::Paid);
        }

        let (mut supplier, mut account, mut changes) = (None, None, Vec::<Change>::new());
        if let Some(id) = &particulars.supplier_id
            && let Some((on_file, verified)) = VerifiedAccount::all_of(reader, id).await?
        {
            account = account_to_pay(&verified, &particulars, &dossier, &reading);
            changes = reader.list(Listing::about(&on_file.id)).await?;
            // The case may have been read under a record that is merged into this one now.
            particulars.supplier_id = Some(on_file.id.clone());
            supplier = Some(on_file);
        }
        let bill = particulars.bill(&reading);
        let to_pay = account.as_ref().map(VerifiedAccount::account);
        let being_retired =
            to_pay.filter(|it| changes.iter().any(|change| change.would_retire(it)));
        changes.retain(|change| {
            change.case_id.as_ref() == Some(case_id)
                || particulars.shown_accounts.iter().any(|shown| change.adds(shown))
        });
        let bank_notices = match to_pay {
            Some(account) => AccountNotice::holding(reader, account).await?,
            None => Vec::new(),
        };
        let stated = Payable::stated_by(reader, case_id).await?;
        let mut allocations = match &stated {
            Some(stated) => stated.allocations(reader).await?,
            None => Vec::new(),
        };
        let allocated: Decimal = allocations.iter().map(|it| it.money.amount).sum();
        let organisation = &ledger.settings.organisation;
        let dues = Dues::of(&reading, &particulars, supplier.as_ref(), organisation, allocated);
        let records = match (supplier.as_ref().filter(|_| casework.run_id.is_none()), dues.owing) {
            (Some(supplier), Some(Owing::Owed)) => {
                Records::of_debt(reader, &bill, supplier, &reading, &casework).await?
            }
            (Some(supplier), Some(Owing::Credit)) => {
                Records::of_credit(reader, &bill, supplier).await?
            }
            (Some(supplier), _) => Records::of_letter(reader, &reading, supplier).await?,
            (None, _) => Records::default(),
        };
        let traces = Traces::of(supplier.as_ref(), &reading.outsiders, &particulars.shown_accounts);
        let watches = reader.watches_sharing(&traces).await?;
        let assessment = assess(&Grounds {
            dossier: &dossier,
            reading: &reading,
            casework: &casework,
            particulars: &particulars,
            dues: &dues,
            organisation,
            bill: &bill,
            supplier: supplier.as_ref(),
            has_account: account.is_some() || casework.run_id.is_some(),
            is_called_back: changes.iter().any(|it| it.state == ChangeState::Applied),
            being_retired,
            bank_notices: &bank_notices,
            records: &records,
            traces: &traces,
            watches: &watches,
            answers: &standing_answers(reader, &casework.answers, casework.run_id.is_some())
                .await?,
        });
        Ok(Self {
            dossier,
            reading,
            casework,
            particulars,
            dues,
            stated,
            paid_outside: allocations.pop().filter(|it| it.run_id.is_none() && !it.is_credit),
            supplier,
            account,
            changes,
            records,
            watches,
            assessment,
            terms: None,
            ruling: Ruling::default(),
            is_policy_empty: false,
            signatures: Vec::new(),
            signatures_needed: 1,
            credits: Vec::new(),
        })
    }

    async fn read_terms(
        &mut self,
        reader: &mut Reader,
        ledger: &Ledger,
        policy: &Policy,
    ) -> Result<()> {
        self.is_policy_empty = policy.rules.is_empty();
        let Some(terms) = self.terms_under(policy) else { return Ok(()) };
        if !self.is_policy_empty {
            self.ruling = policy.compiled(ledger).rule_on(&self.facts(reader, &terms).await?);
        }
        for signature in self.casework.signatures.clone() {
            if signature.stands(reader, ledger, &self.ruling).await?
                && (signature.terms == terms || self.carry_over(&signature, &terms))
            {
                self.signatures.push(signature);
            }
        }
        if !self.signatures.is_empty() {
            self.credits = Credit::open(reader, ledger, Some(&terms.supplier_id)).await?;
            self.credits.retain(|it| {
                it.company == terms.company && it.left.currency == terms.money.currency
            });
        }
        self.terms = Some(terms);
        Ok(())
    }

    /// Version 1 signed the dossier and no assessment. Such a signature answers the holds that the
    /// dossier showed, and counts as long as there is no other.
    fn carry_over(&mut self, signature: &Signature, terms: &Terms) -> bool {
        let was_shown = |signal: &str| self.dossier.claims.iter().any(|it| it.signal == signal);
        let counts = signature.terms == Terms { assessment: None, ..terms.clone() }
            && self.assessment.holds.iter().all(|hold| was_shown(&hold.signal))
            && self.assessment.open_holds().all(|hold| hold.needs_reason());
        for hold in self.assessment.holds.iter_mut().filter(|hold| counts && hold.is_open()) {
            let Signature { signer: by, at, reason, .. } = signature.clone();
            hold.standing = Standing::Answered { by, at, reason };
        }
        counts
    }

    fn terms_under(&self, policy: &Policy) -> Option<Terms> {
        let Debt { case_id, supplier_id, number, money } =
            self.debt().filter(|_| self.dues.is_owed())?;
        Some(Terms {
            case_id,
            dossier_digest: self.dossier.digest().to_owned(),
            company: self.dues.company.clone()?,
            supplier_id,
            payee: self.supplier.as_ref()?.payee_of(self.account.as_ref()?.account()).to_owned(),
            account: self.account.as_ref()?.account().clone(),
            money: Money { amount: self.dues.next_amount()?, ..money },
            invoice_number: number,
            payment_reference: self.particulars.payment_reference.clone(),
            policy_version: policy.version,
            assessment: Some(self.assessment.digest(self.casework.round)),
        })
    }

    pub(crate) fn traces(&self) -> Traces {
        Traces::of(
            self.supplier.as_ref(),
            &self.reading.outsiders,
            &self.particulars.shown_accounts,
        )
    }

    pub fn case_id(&self) -> &CaseId {
        &self.casework.case_id
    }

    pub(crate) fn bill(&self) -> PastInvoice {
        self.particulars.bill(&self.reading)
    }

    /// Those who signed in this round, and whose signature no longer counts.
    pub fn lapsed_signers(&self) -> impl Iterator<Item = &str> {
        let signers = self.casework.signatures.iter().map(|it| it.signer.as_str());
        signers.filter(|signer| self.signatures.iter().all(|it| it.signer != *signer))
    }

    /// The name on file, or else the name on a bill. The first line of anything else is no name.
    pub fn supplier_name(&self) -> Option<&str> {
        let on_file = self.supplier.as_ref().map(|supplier| supplier.name.as_str());
        on_file.or(self.dossier.supplier_name().filter(|_| self.dues.owing.is_some()))
    }

    /// What a message calls the case.
    pub fn name(&self) -> String {
        match (&self.particulars.invoice_number, self.supplier_name().or(self.written_by())) {
            (Some(number), Some(supplier)) => format!("Invoice {number} of {supplier}"),
            (Some(number), None) => format!("Invoice {number}"),
            (None, Some(sender)) => match self.letter().filter(|it| !it.subject.is_empty()) {
                Some(Letter { subject, .. }) => format!("“{subject}” from {sender}"),
                None => format!("The message from {sender}"),
            },
            (None, None) => {
                format!("The document of {}", self.reading.received_at.strftime("%-d %b %Y"))
            }
        }
    }

    /// For showing alone. Unlike [`Self::sender`], it may be a colleague.
    pub fn written_by(&self) -> Option<&str> {
        self.sender().or_else(|| self.letter()?.address.as_deref())
    }

    pub fn letter(&self) -> Option<&Letter> {
        self.reading.letter.as_ref()
    }

    /// What this supplier's bills in this currency usually come to, if any has been paid.
    pub async fn usual_amount(&self, reader: &mut Reader) -> Result<Option<Decimal>> {
        let Some(debt) = self.debt() else { return Ok(None) };
        let usual = usual_amount(reader, &debt, self.reading.received_at).await?;
        Ok(Some(usual).filter(|usual| !usual.is_zero()))
    }

    /// The address that the mail claims to be from.
    pub fn sender(&self) -> Option<&str> {
        self.reading.sender.as_deref()
    }

    /// It takes both the file's word for the address and the agents' for how the mail came.
    pub(crate) fn sender_is_known(&self) -> bool {
        let (Some(supplier), Some(sender)) = (&self.supplier, &self.reading.sender) else {
            return false;
        };
        let is_on_file =
            Address::parse(sender).is_some_and(|it| Contacts::of(supplier).includes(&it));
        supplier.confirmed_senders.contains(sender) || is_on_file && self.has_finding(&KNOWN_SENDER)
    }

    pub(super) fn has_finding(&self, signal: &Signal) -> bool {
        findings(&self.dossier, &self.reading).any(|finding| finding.signal == signal.name)
    }

    /// Whether only our reading of one figure speaks for the amount: nothing else in the message, no
    /// person and no order for the same sum.
    pub fn amount_stands_alone(&self) -> bool {
        let orders = self.records.ordered.iter().flat_map(|(orders, _)| orders);
        let is_ordered = orders
            .filter(|it| self.supplier.iter().any(|supplier| it.is_with(supplier)))
            .any(|order| {
                let billed =
                    if order.excludes_tax { self.reading.net } else { self.reading.to_pay };
                billed.is_some() && order.total == billed
            });
        self.has_finding(&AMOUNT_UNCORROBORATED)
            && !self.particulars.is_amount_entered
            && !is_ordered
    }

    pub fn sender_to_confirm(&self) -> Option<&str> {
        let may = self.supplier.is_some()
            && self.assessment.level < Level::High
            && !self.sender_is_known();
        self.sender().filter(|_| may)
    }

    pub fn unverified_accounts(&self) -> impl Iterator<Item = &Account> {
        let shown = self.particulars.shown_accounts.iter();
        shown.filter(|shown| !self.supplier.as_ref().is_some_and(|it| it.holds(shown)))
    }

    /// Whether the message would have the money go anywhere that was not verified.
    pub fn is_diverted(&self) -> bool {
        is_diverted(&self.dossier, &self.reading) || self.unverified_accounts().next().is_some()
    }

    /// The numbers that are on file now and were when the message arrived. If the supplier has
    /// verified a new one since, and dropped the old, that is the one to call.
    pub fn phones_before_request(&self) -> Vec<String> {
        let Some(supplier) = &self.supplier else { return Vec::new() };
        let then = self.dossier.evidence.values().find_map(|evidence| match evidence {
            Evidence::Record(Record::Supplier { supplier: then })
                if supplier.is_known_as(&then.id) =>
            {
                Some(then)
            }
            _ => None,
        });
        let was_on_file = |phone: &&String| then.is_some_and(|then| then.phones.contains(phone));
        let kept: Vec<_> = supplier.phones.iter().filter(was_on_file).cloned().collect();
        if kept.is_empty() { supplier.phones.clone() } else { kept }
    }
}

fn is_diverted(dossier: &Dossier, reading: &Reading) -> bool {
    findings(dossier, reading).any(|finding| finding.weight == Weight::Destination)
}

fn account_to_pay(
    verified: &[VerifiedAccount],
    particulars: &Particulars,
    dossier: &Dossier,
    reading: &Reading,
) -> Option<VerifiedAccount> {
    let find = |wanted: &Account| verified.iter().find(|it| it.account().same_as(wanted));
    let account = match (&particulars.chosen_account, &particulars.shown_accounts[..], verified) {
        (Some(chosen), ..) => find(chosen),
        // Where the case points elsewhere, paying the old account may not clear the debt.
        (None, [], [only]) => Some(only).filter(|_| !is_diverted(dossier, reading)),
        (None, shown, _) => {
            shown.first().filter(|_| shown.iter().all(|it| find(it).is_some())).and_then(find)
        }
    };
    account.cloned()
}

/// An answer lapses with the login that gave it, until the payment is released.
pub(crate) async fn standing_answers(
    reader: &mut Reader,
    answers: &[Entered<Answer>],
    is_released: bool,
) -> Result<Vec<Entered<Answer>>> {
    let mut standing = Vec::new();
    for answer in answers {
        if is_released || User::named(reader, &answer.by).await?.has_stood_since(answer.at) {
            standing.push(answer.clone());
        }
    }
    Ok(standing)
}
