//! Who is this? Matches a case to a supplier on file.
//!
//! A fraudster can copy a name, a tax number and a letterhead. So a match says only whose file the
//! sender and the accounts are to be held against, and nothing here is ever added to that file.

mod candidates;
mod clues;
mod impostor;
mod pretext;
mod request;
#[cfg(test)]
pub(crate) mod tests;
mod vocabulary;

use core::cmp::Reverse;

use countersign_domain::{
    case::Case,
    claim::{Claim, Findings},
    evidence::{Cited, Source, Sources},
    habits::Habits,
    invoice::{Invoice, Kind, Settlement},
    signal::identity::*,
    supplier::Supplier,
    token::{Token, ToolError},
    tools::records::{FindSuppliers, ReadHabits},
};

use self::{
    candidates::{Candidate, Issuer},
    clues::{Clue, Tie},
};
pub(crate) use self::{clues::issuer_among_us, request::request};
use crate::{prelude::*, wording::Wording};

#[derive(Clone, Debug, Default)]
pub struct Identity {
    /// The supplier that the case claims to be from, which is no proof that it is.
    pub supplier: Option<Cited<Supplier>>,
    /// What has been learned of that supplier.
    pub habits: Option<Cited<Habits>>,
    /// The other suppliers that something in the case points at, such as an account's holder.
    pub others: Vec<Cited<Supplier>>,
    /// It poses as a colleague, or is after something that no supplier's bill is.
    pub is_pretext: bool,
    /// Where a stranger says that what reads as its bill has been paid.
    pub acknowledged: Option<Cited<Settlement>>,
}

impl Identity {
    pub(crate) async fn recall_habits(
        &mut self,
        read: &Token<ReadHabits>,
        findings: &mut Findings,
    ) {
        let Some(supplier) = &self.supplier else { return };
        match read.call(ReadHabits { supplier_id: supplier.value.id.clone() }).await {
            Ok(habits) => self.habits = habits,
            Err(error) => findings.skip("habits", error),
        }
    }

    /// Habits are of invoices, so they excuse nothing in a letter.
    pub(crate) fn habits_on(&self, invoice: &Invoice) -> Option<&Cited<Habits>> {
        self.habits.as_ref().filter(|_| invoice.kind() == Kind::Invoice)
    }
}

pub(crate) async fn identify(
    case: &Case,
    invoice: &Invoice,
    find_suppliers: &Token<FindSuppliers>,
    findings: &mut Findings,
) -> Identity {
    let mut others = match candidates(case, invoice, find_suppliers).await {
        Ok(candidates) => candidates,
        Err(error) => {
            findings.claim(file_unavailable(&error));
            return Identity::default();
        }
    };
    others.sort_by_key(|candidate| Reverse(candidate.rank()));
    let issuer = Issuer::of(case, invoice);
    let best = others.iter().position(|it| it.is_credible(&issuer)).map(|at| others.remove(at));

    let pretext = pretext::claims(case, invoice, best.as_ref().map(|it| &it.supplier.value));
    let is_pretext = !pretext.is_empty();
    pretext.into_iter().for_each(|claim| findings.claim(claim));
    let is_stranger = best.is_none() && !is_pretext;
    let acknowledged = is_stranger.then(|| request::acknowledged(case, invoice)).flatten();
    match &best {
        Some(best) => {
            let claims = [
                Some(matched(best)),
                rivalry(best, &others),
                blocked(best, case, invoice),
                new_contact(best, case, invoice),
            ];
            claims.into_iter().flatten().for_each(|claim| findings.claim(claim));
        }
        None if is_pretext => {}
        None => findings.claim(stranger(case, invoice, acknowledged.is_some())),
    }
    Identity {
        habits: None,
        supplier: best.map(|best| best.supplier),
        others: others.into_iter().map(|other| other.supplier).collect(),
        is_pretext,
        acknowledged,
    }
}

/// Most invoices name a supplier on file. Only the rest are searched for other traces of one.
async fn candidates(
    case: &Case,
    invoice: &Invoice,
    find_suppliers: &Token<FindSuppliers>,
) -> Result<Vec<Candidate>, ToolError> {
    let mut clues = clues::stated(case, invoice);
    let named = find(&clues, clues.iter().flat_map(Clue::keys).collect(), find_suppliers).await?;
    if named.iter().any(|candidate| candidate.stated() > 0) {
        return Ok(named);
    }
    clues.extend(clues::incidental(case, invoice));
    let keys = clues.iter().flat_map(|clue| [clue.keys(), clue.looser_keys()]).flatten().collect();
    find(&clues, keys, find_suppliers).await
}

async fn find(
    clues: &[Clue],
    mut keys: Vec<countersign_domain::supplier::SupplierKey>,
    find_suppliers: &Token<FindSuppliers>,
) -> Result<Vec<Candidate>, ToolError> {
    keys.sort();
    keys.dedup();
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    let found = find_suppliers.call(FindSuppliers { keys }).await?;
    Ok(found.into_iter().filter_map(|supplier| Candidate::weigh(supplier, clues)).collect())
}

pub(crate) fn file_unavailable(error: &ToolError) -> Claim {
    let text = format!("The supplier file could not be read: {error}.");
    Claim::new(&SUPPLIER_FILE_UNAVAILABLE, text, Source::Message)
}

fn matched(best: &Candidate) -> Claim {
    let name = &best.supplier.value.name;
    let text = format!("{name} is on file, matched by {}.", best.grounds());
    Claim::new(&SUPPLIER_MATCHED, text, best.sources())
}

fn rivalry(best: &Candidate, others: &[Candidate]) -> Option<Claim> {
    let contradicts = |other: &Candidate| {
        [Tie::Name, Tie::TaxId].into_iter().any(|tie| other.has(tie) && !best.has(tie))
    };
    let unsettled = others.iter().find(|it| it.rank() == best.rank() || contradicts(it));
    let (signal, rival) = match unsettled {
        Some(rival) => (&SEVERAL_SUPPLIERS_MATCH, rival),
        None => (&SUPPLIER_NAMESAKE, others.iter().find(|other| other.stated() > 0)?),
    };
    let describe = |candidate: &Candidate| {
        let Supplier { name, id, .. } = &candidate.supplier.value;
        format!("{name} ({id}) by {}", candidate.grounds())
    };
    let text = format!("Two suppliers match: {}, and {}.", describe(best), describe(rival));
    Some(Claim::new(signal, text, best.sources()).citing(rival.sources()))
}

fn blocked(best: &Candidate, case: &Case, invoice: &Invoice) -> Option<Claim> {
    let supplier = Some(&best.supplier).filter(|supplier| supplier.value.blocked)?;
    let text = format!("{} is blocked for payment in the supplier file.", supplier.value.name);
    Some(Claim::new(&SUPPLIER_BLOCKED, text, supplier).citing(request(case, invoice)?))
}

/// A fraudster sends this first, so that the callback about the new account reaches the fraudster.
fn new_contact(best: &Candidate, case: &Case, invoice: &Invoice) -> Option<Claim> {
    // Under an invoice, such a line is a signature that stays for months.
    let letter = invoice.payable().is_none().then(|| Wording::of(case, invoice))?;
    let line = letter.new_contact()?.cite();
    let text =
        format!("The mail gives {} a new phone number or contact.", best.supplier.value.name);
    Some(Claim::new(&CONTACT_CHANGE_REQUEST, text, line).citing(&best.supplier))
}

fn stranger(case: &Case, invoice: &Invoice, is_acknowledged: bool) -> Claim {
    let Some(request) = request(case, invoice)
        .filter(|_| !is_acknowledged && !request::is_idle_talk(case, invoice))
    else {
        let text =
            "As far as we could read it, it is not from a supplier on file and asks for no money.";
        return Claim::new(&NOTHING_REQUESTED, text, Source::Message);
    };
    let (who, sources) = match &invoice.supplier_name {
        Some(name) => (name.value.as_str(), Sources::from(name).and(request)),
        None => ("The sender", request),
    };
    let text = format!("{who} is not on file yet, and must be set up before it can be paid.");
    Claim::new(&NEW_SUPPLIER, text, sources)
}
